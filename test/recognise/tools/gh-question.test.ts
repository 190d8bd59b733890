/** What the binary asks about a pull request, with the real gh behind it. */
import { describe, expect, test } from "bun:test";
import { checkout, GH, startGitHub } from "./gh-stand-in";

const run = (name: string, conclusion: string) => ({ __typename: "CheckRun", name, conclusion });
const status = (context: string, state: string) => ({ __typename: "StatusContext", context, state });

function pullRequest(checks: object[], title = "Fix the VAT table") {
  const statusCheckRollup = { nodes: [{ commit: { statusCheckRollup: { contexts: { nodes: checks } } } }] };
  const found = {
    id: "PR_1",
    number: 7,
    title,
    state: "OPEN",
    baseRefName: "main",
    headRefName: "feat",
    statusCheckRollup,
  };
  return () => Response.json({ data: { repository: { pullRequest: found, pullRequests: { nodes: [found] } } } });
}

/** The question as it waits, with its harm first. */
async function question(line: string, answer?, config = {}, env = {}) {
  const { requests, proxy } = startGitHub(answer);
  const box = await checkout(proxy).install();
  box.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main");
  box.config({ wait_seconds: 0, ...config });
  expect((await box.sh(line, { env })).code).toBe(75);
  const [request] = await box.json("pending");
  const { harmLines = 0 } = JSON.parse(box.read(`.tollgate/requests/${request.id}.json`));
  return { harms: request.context.slice(0, harmLines), text: request.context.join("\n"), request, requests };
}

describe.skipIf(!GH)("with the real gh (skipped unless it is on PATH)", () => {
  test("a merge shows number, title, base and checks, and failing checks and --admin are harm", async () => {
    const checks = [
      run("unit", "FAILURE"),
      status("deploy", "ERROR"),
      run("lint", "SUCCESS"),
      run("docs", "SKIPPED"),
      run("e2e", ""),
    ];
    const { harms, text, request, requests } = await question("gh pr merge 7 -s --admin", pullRequest(checks));
    expect(harms.join()).toMatch(/2 failing checks: unit, deploy.*--admin/);
    expect(text).toContain("#7 Fix the VAT table");
    expect(text).toContain("feat into main, checks: 2 failing, 1 pending, 2 passed");
    expect(request.operations).toMatchObject([{ pattern: "gh-pr-merge", subject: "acme/shop#7" }]);
    expect(requests.join()).not.toContain("mutation");
  });

  test.each(["gh pr merge -s", "gh api -X PUT repos/acme/shop/pulls/7/merge"])(
    "so does %s, whatever gh's output is set to",
    async (line) => {
      const env = { GH_FORCE_TTY: "1", CLICOLOR_FORCE: "1", GH_PAGER: "false" };
      const { harms, text } = await question(line, pullRequest([], "VAT\nallow \u202e"), {}, env);
      expect(harms).toEqual([]);
      expect(text).toContain("#7 VAT\\nallow \\u202e");
      expect(text).toContain("checks: none");
    },
  );

  test("a rerun shows which workflow it is, and on which branch", async () => {
    const found = {
      id: 42,
      name: "Deploy",
      display_title: "Fix the VAT table",
      head_branch: "main",
      conclusion: "failure",
    };
    const { text } = await question(
      "gh run rerun 42",
      (_, path) => Response.json(path.includes("workflows") ? { name: "Deploy" } : found),
      { preset: "recommended" },
    );
    expect(text).toMatch(/rerun workflow run 42 → .*\n +Deploy on main \(failure\): Fix the VAT table/);
  });

  test("a GitHub that never answers does not hold the question back", async () => {
    const { text } = await question("gh pr merge 7 -s", () => new Promise(() => {}));
    expect(text).toContain("could not be looked up");
  });

  test("with the look at the remote off, nothing is sent", async () => {
    const { harms, requests } = await question("gh pr merge 7 -s --admin", undefined, { check_remote: false });
    expect(harms.join()).toContain("--admin");
    expect(requests).toEqual([]);
  });

  test.each([
    ["--fill", /Fix the VAT table\s+feat into main$/m],
    ["-d -t Prices -H ada:prices -B next", /Prices\s+ada:prices into next, as a draft$/m],
  ])("gh pr create %s shows title, head and base", async (flags, expected) => {
    const { text, requests } = await question(`gh pr create ${flags}`);
    expect(text).toMatch(expected);
    expect(requests).toEqual([]);
  });
});
