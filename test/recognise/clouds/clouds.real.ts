/** The real programs judge the clouds' tables. scripts/test-clouds installs them and runs this. */
import { describe, expect, test } from "bun:test";
import { realpathSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { type Sandbox, SYSTEM_PATH, until } from "../../support/sandbox";
import { readingOf, verdictOf } from "./judge";
import { canRun, linesOf, runApproved, runUnasked, shellWith, withMoto } from "./real-programs";

test.skipIf(!canRun("aws", "moto_server"))("what passes leaves moto as it was (needs aws and moto)", async () => {
  const box = await withMoto();
  box.write("work/dist/index.html", "shop");
  const table = "--table-name orders";
  const queue = "--queue-url http://aws.acme.test:5000/123456789012/jobs";
  // moto's own dump keeps what has been deleted, so the lists are added.
  const dump = "aws s3 ls; aws s3 ls shop; aws dynamodb list-tables; curl -sf http://localhost:5000/moto-api/data.json";
  const state = async () => (await box.sh(dump)).out;
  const runWrites = async (lines: string) => {
    for (const line of linesOf(lines)) {
      const before = await state();
      await runApproved(box, line, async () => expect(await state(), line).toBe(before));
      expect(await state(), line).not.toBe(before);
    }
  };

  await runWrites(`
    aws s3 mb s3://shop
    aws s3 sync dist s3://shop
    echo note | aws s3 cp - s3://shop/note.txt
    aws dynamodb create-table ${table} --billing-mode PAY_PER_REQUEST --key-schema AttributeName=id,KeyType=HASH --attribute-definitions AttributeName=id,AttributeType=S
    aws sqs create-queue --queue-name jobs
    aws --region us-east-1 secretsmanager create-secret --name db --secret-string made-up-value
    aws logs create-log-group --log-group-name shop`);
  expect(JSON.stringify(box.log())).not.toContain("made-up-value");

  const before = await state();
  for (const line of linesOf(`
    aws s3 ls s3://shop
    aws s3 cp s3://shop/note.txt -
    aws s3 sync s3://shop copy --delete
    aws s3 rm s3://shop --recursive --dryrun
    aws s3 presign s3://shop/note.txt
    aws s3api head-object --bucket shop --key note.txt
    aws s3api delete-bucket --generate-cli-skeleton
    aws dynamodb scan ${table}
    aws dynamodb wait table-exists ${table}
    aws sqs get-queue-attributes ${queue}
    aws secretsmanager list-secrets
    aws logs tail shop
    aws configure set output json`))
    await runUnasked(box, line);
  expect(await state()).toBe(before);

  await runWrites(`
    aws s3 mv s3://shop/note.txt .
    aws dynamodb delete-table ${table}
    aws s3 rb s3://shop --force`);
});

test.skipIf(!canRun("aws"))("the target is the profile that aws itself takes (needs aws)", async () => {
  const box = await shellWith("aws");
  const profiles = ["default", "one", "two", "three"];
  const keys = (name: string) => `[${name}]\naws_access_key_id = ${name}\naws_secret_access_key = test\n`;
  box.write(".aws/credentials", profiles.map(keys).join(""));
  for (const start of linesOf(`
    aws
    AWS_DEFAULT_PROFILE=one aws
    AWS_DEFAULT_PROFILE=one AWS_PROFILE=two aws
    AWS_PROFILE=two aws --profile one --prof three
    AWS_ACCESS_KEY_ID=other AWS_SECRET_ACCESS_KEY=test aws --profile one`)) {
    const { AccessKeyId } = JSON.parse(await runUnasked(box, `${start} configure export-credentials`));
    expect(readingOf(`${start} s3 mb s3://shop`, box)?.operations?.[0].target?.name, start).toBe(AccessKeyId);
  }
});

test.skipIf(!canRun("gcloud"))("the target is the project that gcloud itself takes (needs gcloud)", async () => {
  const box = await shellWith("gcloud");
  // gcloud would otherwise look for a metadata server, and for updates.
  Object.assign(box.env, {
    CLOUDSDK_CORE_CHECK_GCE_METADATA: "0",
    CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK: "1",
  });
  await runUnasked(box, "gcloud config set project first && gcloud config configurations create work");
  await runUnasked(box, "gcloud config set project second");
  for (const start of linesOf(`
    gcloud
    CLOUDSDK_ACTIVE_CONFIG_NAME=default gcloud
    CLOUDSDK_ACTIVE_CONFIG_NAME=default gcloud --configuration work
    CLOUDSDK_CORE_PROJECT=third gcloud --configuration work
    CLOUDSDK_CORE_PROJECT=third gcloud --project fourth`)) {
    const project = (await runUnasked(box, `${start} config get project`)).trim();
    expect(readingOf(`${start} run deploy`, box)?.operations?.[0].target?.name, start).toBe(project);
  }
});

const LIST_GCLOUD = `
import runpy, sys
def walk(node, path):
    for name, child in node["commands"].items(): walk(child, path + [name])
    if not node["commands"]: print(*path)
walk(runpy.run_path(sys.argv[1])["STATIC_COMPLETION_CLI_TREE"], [])`;
const LIST_AZ = `
from azure.cli.core import get_default_cli
cli = get_default_cli()
cli.invocation = cli.invocation_cls(cli, cli.parser_cls, cli.commands_loader_cls, cli.help_cls)
print(*cli.invocation.commands_loader.load_command_table([]), sep="\\n")`;

async function commandsOf(tool: string, box: Sandbox) {
  const tree = join(realpathSync(Bun.which(tool) as string), "../../data/cli/gcloud_completions.py");
  const { out } = await box.run(["python3", "-c", ...(tool === "az" ? [LIST_AZ] : [LIST_GCLOUD, tree])], {
    env: { AZURE_CORE_COLLECT_TELEMETRY: "0" },
  });
  return [...new Set(linesOf(out).map((line) => `${tool} ${line.replace(/^(alpha|beta|preview) /, "")}`))];
}

// The lists do not say what reads, so the commands whose name leaves no doubt are the measure.
describe.each([
  ["gcloud", /^gcloud (auth|config|components|emulators|topic|functions local) /],
  ["az", /^az (config|cloud|cache|bicep|extension|account set|webapp create-remote-connection)\b/],
])("the commands of %s", (tool, local) => {
  test.skipIf(!canRun(tool))(`are told apart (needs ${tool})`, async () => {
    const box = await shellWith();
    const all = (await commandsOf(tool, box)).filter((command) => !local.test(command));
    const endingIn = (verbs: string) => all.filter((command) => new RegExp(` (${verbs})(-\\S+)?$`).test(command));
    const reads = endingIn("list|describe|show|get|search");
    const writes = endingIn("create|update|set|add|remove|import|deploy|enable|disable|stop|restart|restore|cancel");
    const deletions = endingIn("delete|destroy|purge");
    const passes = (command: string) => verdictOf(command, box) === "pass";
    const groups = new Set(reads.map((command) => command.replace(/ \S+$/, "")));
    const passing = all.filter(passes).length;
    console.log(
      `${tool}: ${all.length} commands, of which ${passing} pass. Judged by name: ${reads.length} reads,`,
      `${writes.length} writes, ${deletions.length} deletions, and a new verb in each of ${groups.size} groups.`,
    );

    expect(reads.length).toBeGreaterThan(1000);
    expect(reads.filter((command) => !passes(command))).toEqual([]);
    // A resource may have a name that looks like a read.
    const name = tool === "az" ? "--name list" : "search-db";
    expect(writes.filter((command) => passes(`${command} ${name}`))).toEqual([]);
    expect(deletions.filter((command) => /pass|write/.test(verdictOf(`${command} ${name}`, box)))).toEqual([]);
    expect([...groups].filter((group) => passes(`${group} entangle ${name}`))).toEqual([]);
  });
});

test.skipIf(!canRun("terragrunt", "tofu"))("Terragrunt is one question (needs terragrunt and tofu)", async () => {
  const box = await shellWith("terragrunt", "tofu");
  for (const unit of ["web", "db"]) {
    box.write(`work/${unit}/terragrunt.hcl`, "");
    box.write(`work/${unit}/main.tf`, 'resource "terraform_data" "main" {}\n');
  }
  await runUnasked(box, "terragrunt run --all plan");
  await runApproved(box, "terragrunt run --all --non-interactive -- apply");
  await runUnasked(box, "terragrunt --working-dir web plan -out $PWD/next.tfplan");
  const before = box.log().length;
  expect((await box.sh("terragrunt --working-dir web apply $PWD/next.tfplan")).code).toBe(75);
  await box.sh(`tollgate approve ${(await box.json("pending"))[0].id}`, { env: { AI_AGENT: undefined } });
  expect((await box.sh("terragrunt --working-dir web apply $PWD/next.tfplan")).code).toBe(0);
  expect(box.decisions().slice(before + 1)).not.toContain("unanswered");
  await runApproved(box, "terragrunt --working-dir db state rm terraform_data.main");
  await runApproved(box, "cd web && terragrunt destroy -auto-approve");
});

const SSHD = Bun.which("sshd", { PATH: SYSTEM_PATH });

// sshd changes its user, which only the real root can do inside a namespace.
test.skipIf(!canRun("ansible", "ansible-playbook") || !SSHD || process.getuid?.() !== 0)(
  "Ansible is one question, and its ssh asks no other (needs ansible, sshd and root)",
  async () => {
    const box = await shellWith("ansible", "ansible-playbook");
    await box.sh("ssh-keygen -qt ed25519 -N '' -f ~/key && mount -t tmpfs none /run && mkdir /run/sshd");
    const key = `${box.root}/key`;
    const settings = [
      "StrictModes=no",
      `AuthorizedKeysFile=${key}.pub`,
      "PidFile=none",
      "Subsystem=sftp internal-sftp",
    ];
    const server = [SSHD as string, "-D", "-h", key, "-f", "/dev/null", `-oSetEnv=HOME=${box.root}`];
    box.start([...server, ...settings.map((setting) => `-o${setting}`)], { timeout: 600_000 });
    await until(async () => (await box.sh(": </dev/tcp/127.0.0.1/22")).code === 0);
    Object.assign(box.env, {
      ANSIBLE_SSH_ARGS: `-F /dev/null -i ${key} -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null`,
      ANSIBLE_REMOTE_USER: userInfo().username,
      ANSIBLE_REMOTE_TMP: `${box.root}/remote-tmp`,
    });
    box.write("work/hosts", "web.acme.test\n");
    const task = { copy: { content: "shipped", dest: `${box.root}/flag` } };
    box.write("work/site.yml", Bun.YAML.stringify([{ hosts: "all", gather_facts: false, tasks: [task] }]));

    await runUnasked(box, "ansible all -i hosts -m ping");
    await runUnasked(box, "ansible-playbook -i hosts site.yml --check");
    await runApproved(box, "ansible-playbook -i hosts site.yml", () => expect(box.read("flag")).toBe(""));
    expect(await runUnasked(box, 'ansible all -i hosts -a "cat $HOME/flag"')).toContain("shipped");
    expect(box.log().map(({ pattern }) => pattern)).toEqual(["ansible-write", "ansible-write"]);
  },
);
