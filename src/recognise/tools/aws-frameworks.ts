/** The tools that deploy an application to AWS: the CDK, SAM, the Serverless Framework and SST. */
import { withTilde } from "../../os/paths";
import { awsProfile, awsTarget } from "../clouds/accounts";
import type { Line, Table } from "../tables/format";
import { lookUp } from "../tables/sources";
import type { Target, World } from "../vocabulary";
import { last } from "./options";
import { readData } from "./project";

const destroys = "destroys the resources of a stack";

/** As in `~/shop:staging@work`. Without a profile, the same stack may be in another account tomorrow. */
function stackTarget(stack: string | undefined, line: Line, world: World): Target {
  const profile = awsProfile(line, world);
  const name = withTilde(line.cwd) + (stack ? `:${stack}` : "") + (profile ? `@${profile}` : "");
  return { name, ...(!(stack && profile) && { implicit: true }) };
}

/** The CDK and SAM follow aws's setting for another server, such as LocalStack. */
function isEmulated(line: Line, world: World): boolean | undefined {
  return awsTarget({ ...line, words: ["cloudformation"] }, world).local;
}

function cdkTarget(line: Line, world: World): Target {
  return { ...stackTarget(line.words.slice(1).toSorted().join("+"), line, world), local: isEmulated(line, world) };
}

export const cdk: Table = {
  names: ["cdk"],
  agentOnly: true,
  options: {
    valued: `-a --app -c --context --profile --region -o --output -O --outputs-file --require-approval --parameters -t
      --tags -r --role-arn -m --method --concurrency --progress --toolkit-stack-name --change-set-name`,
    switches: "-f -e --exclusively -v --ci --hotswap --hotswap-fallback --no-rollback --watch",
    help: "-h",
  },
  target: cdkTarget,
  reads: {
    verbAt: 0,
    verbs:
      "synth synthesize init doctor context metadata notices acknowledge ack drift doc flags migrate cli-telemetry",
    deleteVerbs: "gc",
    writeVerbs: "watch",
    commands: "bootstrap --show-template, refactor --dry-run, gc --action=print",
  },
  patterns: [
    {
      id: "cdk-delete",
      summary: "destroying a stack, or deleting unused assets",
      deletes: true,
      commands: [{ match: "destroy", destroys }],
      examples: ["cdk destroy --force"],
    },
    { id: "cdk-write", summary: "deploying, and any other change", writes: true, examples: ["cdk deploy --all"] },
  ],
  passes: ["cdk synth", "cdk diff Shop", "cdk ls"],
};

function samTarget(line: Line, world: World): Target {
  const files = [last(line, "--config-file") ?? ["samconfig.toml", "samconfig.yaml", "samconfig.yml"]].flat();
  const environment = last(line, "--config-env") ?? "default";
  const setting = (name: string): string | undefined => {
    const keys = [line.words[0], "global"].map((command) => `${environment}.${command}.parameters.${name}`);
    const inFiles = files.flatMap((file) => keys.map((key) => ({ file, key })));
    return lookUp([{ option: `--${name.replace("_", "-")}` }, ...inFiles], line, world);
  };
  const withProfile = { ...line, env: { ...line.env, AWS_PROFILE: setting("profile") ?? line.env.AWS_PROFILE } };
  return {
    ...stackTarget(setting("stack_name"), withProfile, world),
    local: isEmulated(withProfile, world),
    ...(environment !== "default" && { alias: environment, details: `configuration ${environment}` }),
  };
}

export const sam: Table = {
  names: ["sam"],
  agentOnly: true,
  options: { valued: "--stack-name --profile --region --config-env --config-file", help: "-h" },
  target: samTarget,
  reads: {
    verbAt: 0,
    verbs: "init build local traces",
    commands: "pipeline init, remote test-event get|list",
  },
  patterns: [
    {
      id: "sam-delete",
      summary: "deleting a stack",
      commands: [{ match: "delete", destroys }],
      examples: ["sam delete --no-prompts"],
    },
    {
      id: "sam-write",
      summary: "deploying, invoking a deployed function, and any other change",
      writes: true,
      examples: ["sam deploy --guided", "sam remote invoke Charge"],
    },
  ],
  passes: ["sam build", "sam local start-api", "sam logs --tail"],
};

function serverlessTarget(line: Line, world: World): Target {
  const files = [last(line, "-c --config") ?? ["serverless.yml", "serverless.yaml", "serverless.json"]].flat();
  const inFiles = files.map((file) => ({ file, key: "provider.stage" }));
  const stage = lookUp([{ option: "-s --stage" }, ...inFiles, { default: "dev" }], line, world);
  // Only the framework can work out a stage that the file gives as a variable.
  return stackTarget(stage?.includes("${") ? undefined : stage, line, world);
}

export const serverless: Table = {
  names: ["serverless", "sls"],
  agentOnly: true,
  options: { valued: "-s --stage -r --region -c --config --aws-profile -f --function --param", help: "-h" },
  secrets: [{ only: "config", options: "-k --key -s" }],
  target: serverlessTarget,
  reads: {
    verbAt: 0,
    verbs: `offline package print metrics create install plugin config login logout doctor dashboard slstats
      generate-event update usage`,
    commands: "invoke local, deploy|rollback|param|output list|get, dynamodb install|start",
  },
  patterns: [
    {
      id: "serverless-delete",
      summary: "removing a service",
      deletes: true,
      commands: [{ match: "remove", destroys }],
      examples: ["serverless remove --stage dev"],
    },
    {
      id: "serverless-write",
      summary: "deploying, invoking a deployed function, and any other change",
      writes: true,
      examples: ["serverless deploy", "sls invoke -f charge"],
    },
  ],
  passes: ["serverless offline start", "sls invoke local -f charge", "sls logs -f charge"],
};

function sstTarget(line: Line, world: World): Target {
  const personal = readData(`${line.cwd}/.sst/stage`, (content) => content.trim(), world);
  const stage = last(line, "--stage") || line.env.SST_STAGE || (typeof personal === "string" ? personal : undefined);
  return stackTarget(stage, line, world);
}

export const sst: Table = {
  names: ["sst"],
  agentOnly: true,
  options: { valued: "--stage --profile --region --config --target", help: "-h" },
  secrets: [{ after: "secret|secrets set *" }],
  target: sstTarget,
  reads: {
    verbAt: 0,
    verbs: "init install add upgrade update build types shell bind tunnel telemetry diagnostic console",
    commands: "secret|secrets list|get, state export|list",
  },
  patterns: [
    {
      id: "sst-delete",
      summary: "removing a stage, a secret, or a resource from the state",
      commands: [{ match: "remove", destroys }, "secret|secrets|state remove"],
      examples: ["sst remove --stage staging"],
    },
    {
      id: "sst-write",
      summary: "deploying, also with `sst dev`, and any other change",
      writes: true,
      examples: ["sst deploy --stage production", "sst secret set StripeKey 1"],
    },
  ],
  passes: ["sst diff", "sst secret list", "sst install"],
};
