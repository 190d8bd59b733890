/** Takes each recipe from docs/recipes.md as a reader would, and checks what the page promises about it. */
import { expect, test } from "bun:test";
import { blocks, page, sections, withRemoteOnGitHub } from "../support/manual";
import { installed, type Sandbox, SYSTEM_PATH, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const [RUNS, ASKS, REFUSED] = [0, 75, 77];
const RECIPES = sections(page("docs/recipes.md"));
const KEY = ["ghp", "_", "x7Kq2Lm9Vb4Rt6Yw1Zc8Nd3Hf5Jg0Ps2UeAi"].join("");
const tested: string[] = [];

interface Recipe {
  box: Sandbox;
  sh: string[];
  json: string[];
}

/** Every tool but git is a stand-in. */
async function machine() {
  const box = await installed();
  for (const tool of ["gh", "kubectl", "helm", "psql", "ssh", "aws", "acmectl", "make"]) box.script(tool, "true");
  box.script("curl", 'echo "$*" >~/posted.tmp; cat >>~/posted.tmp; mv ~/posted.tmp ~/posted');
  withRemoteOnGitHub(box);
  box.config({ preset: "recommended" });
  return box.install();
}

function recipe(title: string, file: string, check: (recipe: Recipe) => Promise<void>, needs?: string) {
  tested.push(title);
  test.skipIf(needs !== undefined && !Bun.which(needs))(needs ? `${title} (needs ${needs})` : title, async () => {
    const text = RECIPES.get(title) as string;
    const box = await machine();
    box.write(file, blocks(text, "json")[0]);
    await check({ box, sh: blocks(text, "sh"), json: blocks(text, "json") });
  });
}

/** Runs the lines in turn. With nobody to ask, a line that asks exits with 75. */
async function expectCodes(box: Sandbox, who: "agent" | "person", expected: Record<string, number>) {
  const env = who === "agent" ? { AI_AGENT: "test" } : {};
  const codes: Record<string, number> = {};
  for (const line of Object.keys(expected)) codes[line] = (await box.sh(line, { env })).code;
  expect(codes).toEqual(expected);
}

const CONFIG = ".tollgate/config.json";

recipe("Push to my own main freely", CONFIG, async ({ box }) => {
  await expectCodes(box, "agent", {
    "git push origin main": ASKS,
    "git remote set-url origin git@github.com:ada/shop.git && git push origin main": RUNS,
    "git commit --amend --allow-empty -m Again && git push -f origin main": ASKS,
    [`git reset --hard origin/main; echo ${KEY} >key; git add key; git commit -m Key; git push origin main`]: ASKS,
  });
});

recipe("Keep agents off production", CONFIG, async ({ box }) => {
  await expectCodes(box, "agent", {
    "kubectl --context prod-eu delete pod web-0": REFUSED,
    "aws --profile prod-eu s3 rm s3://shop/a": REFUSED,
    "psql -h db.prod.acme.test shop -c 'delete from leads where id = 7'": REFUSED,
    "ssh web.prod.acme.test reboot": REFUSED,
    "kubectl delete pod web-0": REFUSED,
    "kubectl --context prod-eu get pods": RUNS,
    "psql -h db.prod.acme.test shop -c 'select 1'": RUNS,
    "kubectl --context staging delete pod web-0": ASKS,
    "git push origin main:vat": RUNS,
  });
  const { err } = await box.sh("AI_AGENT=test ssh web.prod.acme.test reboot");
  expect(err).toContain("Use staging instead.");
  await expectCodes(box, "person", {
    "ssh web.prod.acme.test reboot": RUNS,
    "kubectl --context prod-eu delete pod web-0": ASKS,
  });
});

recipe("Let agents reply to reviews without questions", CONFIG, async ({ box }) => {
  await expectCodes(box, "agent", {
    "gh pr comment 7 --body Done": RUNS,
    "gh api repos/acme/shop/pulls/7/comments/11/replies -f body=Done": RUNS,
    "gh api repos/acme/shop/issues/comments/11/reactions -f content=+1": RUNS,
    "gh api graphql -f query='mutation { resolveReviewThread(input: {threadId: \"T\"}) { clientMutationId } }'": RUNS,
    "gh pr comment 7 -R stranger/shop --body Done": ASKS,
    [`gh pr comment 7 --body 'Use ${KEY}'`]: ASKS,
    "gh pr review 7 --approve": ASKS,
    "gh pr merge 7": ASKS,
  });
});

recipe("Let agents work on staging", CONFIG, async ({ box }) => {
  await expectCodes(box, "agent", {
    "kubectl --context staging delete pod web-0": RUNS,
    "psql -h db.staging.acme.test shop -c 'delete from leads where id = 7'": RUNS,
    "kubectl --context staging exec web-0 -- touch /ready": RUNS,
    "kubectl --context staging exec web-0 -- rm /ready": RUNS,
    "helm --kube-context staging upgrade shop ./chart": RUNS,
    "kubectl --context staging delete namespace shop": ASKS,
    "psql -h db.staging.acme.test shop -c 'drop table leads'": ASKS,
    "psql -h db.acme.test shop -c 'delete from leads where id = 7'": ASKS,
  });
  expect(box.decisions().slice(0, 2)).toEqual(["allowed-rule", "allowed-rule"]);
});

recipe("Ask about my own database commands too", CONFIG, async ({ box }) => {
  await expectCodes(box, "person", {
    "psql -h db.prod.acme.test shop -c 'delete from leads where id = 7'": ASKS,
    "psql -h db.prod.acme.test shop -c 'select 1'": RUNS,
    "psql -h db.staging.acme.test shop -c 'delete from leads where id = 7'": RUNS,
  });
});

recipe("Watch our own CLI", CONFIG, async ({ box, sh: [install], json: [, forAgents] }) => {
  await expectCodes(box, "person", {
    [install]: RUNS,
    "acmectl deploy": ASKS,
    "acmectl apps frobnicate": ASKS,
    "acmectl apps list": RUNS,
    "acmectl status": RUNS,
    "acmectl preview": RUNS,
  });
  box.write(CONFIG, forAgents);
  await expectCodes(box, "person", { "acmectl deploy": RUNS });
  await expectCodes(box, "agent", { "acmectl deploy": ASKS });
});

recipe("Share rules with my team", "work/.tollgate.json", async ({ box }) => {
  await expectCodes(box, "person", {
    "git push origin main:demo": ASKS,
    "git push origin main:release/1": REFUSED,
    "make deploy": RUNS,
  });
  const terminal = new Terminal(box);
  const end = terminal.enter("tollgate trust");
  await terminal.see("ype yes");
  terminal.type("yes\r");
  expect(await end()).toBe(0);
  await expectCodes(box, "person", { "make deploy": ASKS, "make test": RUNS });
});

recipe("Run a job from cron or CI", ".tollgate-jobs/config.json", async ({ box, sh: [entry] }) => {
  const line = entry.replace("0 3 * * * cd ~/notes", "cd ~/work");
  const cron = async (text: string) => (await box.run(["/bin/sh", "-c", text], { env: { PATH: SYSTEM_PATH } })).code;
  expect([await cron(line), await cron(line.replace("backup/notes", "main"))]).toEqual([RUNS, REFUSED]);
  expect(box.read(".tollgate-jobs/audit.log")).toMatch(/allowed-rule.*\n.*denied-rule/);
});

recipe(
  "Send questions to my own notifier",
  CONFIG,
  async ({ box }) => {
    const push = box.sh("git push");
    const posted = await until(() => box.read("posted"));
    expect(posted).toMatch(/your-topic\n.*Fix the VAT table\n.*tollgate: allow git \[push\]\? \[y\/n\/a\]\n/s);
    await box.sh(posted.trim().split("\n").at(-1) as string);
    expect((await push).code).toBe(RUNS);
  },
  "jq",
);

test("every recipe on the page has a test", () => {
  expect(tested).toEqual([...RECIPES.keys()]);
});
