/** The built-in patterns under the preset, under a plain install and under the rules of the first release. */
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { splitWords } from "../../src/recognise/tools/words";
import { installed, Sandbox } from "../support/sandbox";

const linesOf = (name: string) =>
  readFileSync(join(import.meta.dir, "../cases", name), "utf8")
    .trim()
    .split("\n");
const CASES = linesOf("recommended.jsonl").map((line) => JSON.parse(line));
const PRESET = { preset: "recommended" };

function shop(config: object) {
  const box = new Sandbox().withRepository();
  box.git("branch", "feature/x");
  box.git("tag", "v1");
  box.config(config);
  return box;
}

async function actions(box: Sandbox, lines: string[]) {
  const found = {};
  for (const line of lines) found[line] = (await box.json("explain", "--", ...splitWords(line))).action;
  return found;
}

const linesWith = (found: object, action: string) => Object.keys(found).filter((line) => found[line] === action);

describe("under the preset", () => {
  test.each(CASES.map(({ tool, args, action }) => [[tool, ...args].join(" "), action]))(
    "%s is %s",
    async (line, action) => {
      expect(await actions(shop(PRESET), [line])).toEqual({ [line]: action });
    },
  );

  test("a day of feature work brings no question but for what speaks in the user's name", async () => {
    const day = [
      ...linesOf("everyday.txt").filter((line) => !line.startsWith("git")),
      "git push -u origin feature/x",
      "gh pr create --draft --fill",
      "gh api -X PATCH repos/{owner}/{repo}/pulls/7 -f body=Done",
      "gh api repos/acme/shop/pulls/7/requested_reviewers -f reviewers[]=ada",
      "gh api graphql -f 'query=mutation { markPullRequestReadyForReview(input:{pullRequestId:1}) { clientMutationId } }'",
      "gh api repos/acme/shop/releases/generate-notes -f tag_name=v1",
    ];
    const asked = linesWith(await actions(shop(PRESET), day), "prompt");
    expect(asked.map((line) => line.split(" ", 3).join(" "))).toEqual([
      "gh pr comment",
      "gh pr review",
      "gh issue create",
      "gh issue close",
    ]);
  });

  test("a package script that deploys with the project's own tool is asked about", async () => {
    const box = await installed();
    box.config({ ...PRESET, wait_seconds: 0 });
    box.write(
      "work/package.json",
      JSON.stringify({ scripts: { ship: "wrangler deploy", try: "wrangler deploy --dry-run" } }),
    );
    box.script(join(box.work, "node_modules/.bin/wrangler"), 'echo "ran $*"');
    expect(await box.sh("npm run -s try")).toMatchObject({ code: 0, out: "ran deploy --dry-run\n" });
    expect(await box.sh("npm run -s ship")).toMatchObject({ code: 75, out: "" });
  });

  test("one grant covers a round of review replies, and no change of visibility", async () => {
    const box = await installed();
    box.config({ ...PRESET, wait_seconds: 0 });
    box.script("gh", "true");
    const env = { TOLLGATE_SESSION: "review" };
    const code = async (line: string) => (await box.sh(line, { env })).code;
    expect(await code("gh api repos/acme/shop/pulls/7/comments/11/replies -f body=Done")).toBe(75);
    await box.tollgate("approve", "--session", (await box.json("pending"))[0].id);
    const round = [
      "gh api repos/acme/shop/pulls/7/comments/12/replies -f body=Done",
      "gh api graphql -f 'query=mutation { resolveReviewThread(input:{threadId:1}) { clientMutationId } }'",
      "gh pr review 7 --comment -b Done",
      "gh pr comment 7 -b Done",
    ];
    expect(await code(round.join(" && "))).toBe(0);
    expect(await code("gh api -X PATCH repos/acme/shop -F private=true")).toBe(75);
    expect(await code("gh api -X PUT user/starred/acme/shop")).toBe(75);
  });
});

describe("without the preset", () => {
  test("a plain install asks about none of the further patterns", async () => {
    const lines = CASES.filter(({ tool }) => tool !== "git").map(({ tool, args }) => [tool, ...args].join(" "));
    expect(linesWith(await actions(shop({}), lines), "prompt")).toEqual([
      "gh repo sync acme/shop --force",
      "gh pr create --fill",
    ]);
  });

  test("a command whose pattern is off starts nothing but its tool", async () => {
    const box = await installed();
    for (const tool of ["gh", "git", "ps"]) box.script(tool, `echo ${tool} >> ~/started`);
    await box.sh("gh pr comment 7 -b Done && gh api repos/{owner}/{repo}/issues -f title=Typo");
    expect(box.read("started")).toBe("gh\ngh\n");
  });
});

test.each([{}, PRESET])("with %j, a rule on gh-api-write covers the writes that have a closer name", async (config) => {
  const rules = [
    { pattern: "gh-api-write", action: "deny" },
    { pattern: "gh-pr-*", action: "allow" },
  ];
  const lines = [
    "gh api -X PATCH repos/acme/shop/pulls/7 -f title=VAT",
    "gh api repos/acme/shop/issues -f title=Typo",
    "gh api markdown -f text=Hi",
  ];
  expect(linesWith(await actions(shop({ ...config, rules }), lines), "deny")).toEqual(lines);
});

test("a watchlist entry is reached through an alias of a command whose own pattern is off", async () => {
  const box = shop({ watch: [{ id: "drop-issue", tool: "gh", command: ["issue", "delete"] }] });
  box.write(".config/gh/config.yml", "aliases:\n  drop: issue delete\n");
  expect(await box.json("explain", "--", "gh", "drop", "4")).toMatchObject({ pattern: "drop-issue", action: "prompt" });
});

test("an entry with the id of a built-in pattern adds to it, and switches it on", async () => {
  const watch = [{ id: "fly-deploy", tool: "fly", command: ["logs"], unless: ["--app=staging"] }];
  const lines = ["fly logs", "fly logs --app=staging", "fly scale count 0"];
  expect(linesWith(await actions(shop({ watch }), lines), "prompt")).toEqual(["fly logs", "fly scale count 0"]);
});
