import { expect, test } from "bun:test";
import { approved, arrange, exitOf, onBranch, questionOf } from "../remote/team";
import { Terminal } from "../support/terminal";
import { pendingId } from "../support/waiting";

test("`b` covers that branch of that remote, from any checkout", async () => {
  const box = await onBranch({}, "change a; git worktree add -qb side ~/side; git clone -q -b vat ~/remote.git clone");
  await arrange(box, "git init -q --bare ~/fork.git; git remote add fork ~/fork.git; git tag v1");
  const terminal = new Terminal(box);
  expect(await terminal.answer("git push", "b\r")).toBe(0);
  expect(terminal.text()).toMatch(/y: once +b: vat on origin, this session\s.*\s+a: all pushes, in any repository/);
  const covered = ["git push", "git -C ~/side push origin side:vat", "git -C clone pull -q && git -C clone push"];
  const others = ["push origin vat:main", "push origin v1", "push fork vat", "push -f", "push --all"];
  for (const line of covered) expect([line, await exitOf(box, line)]).toEqual([line, 0]);
  for (const line of others) expect([line, await exitOf(box, `git ${line}`)]).toEqual([line, 75]);
  expect(await exitOf(box, "TOLLGATE_SESSION=two git push")).toBe(75);
  expect(box.decisions().slice(0, 3)).toEqual(Array(3).fill("allowed-session"));
});

test("`b` is not offered for a tag", async () => {
  const box = await onBranch({}, "git tag v1");
  const terminal = new Terminal(box);
  await terminal.answer("git push origin v1", "n\r");
  expect(terminal.text()).toMatch(/y: once +a: /);
});

test("a grant to a lease does not cover a plain force, but one to a force covers a lease", async () => {
  const box = await onBranch();
  await approved(box, "git push --force-with-lease", "--session");
  expect([await exitOf(box, "git push --force-with-lease"), await exitOf(box, "git push -f")]).toEqual([0, 75]);
  box.env.TOLLGATE_SESSION = "two";
  await approved(box, "git push -f", "--session");
  expect(await exitOf(box, "git push --force-with-lease")).toBe(0);
});

test("where a prompt rule asks, `a` is not offered and grants nothing, and `b` holds", async () => {
  const box = await onBranch({
    default_action: "deny",
    rules: [{ pattern: "git-push", branch: "v*", action: "prompt" }],
  });
  const terminal = new Terminal(box);
  expect(await terminal.answer("git push", "a\r")).toBe(0);
  expect(terminal.text()).not.toContain(" a: ");
  expect([await exitOf(box, "git push origin vat:main"), await exitOf(box, "git push")]).toEqual([77, 75]);
  await box.tollgate("approve", await pendingId(box), "--branch");
  for (const _ of [1, 2]) expect(await exitOf(box, "git push")).toBe(0);
});

test.each([
  ["a rule", { rules: [{ pattern: "git-push", action: "deny" }] }, 77],
  ["the default", { default_action: "deny" }, 77],
  ["a broken config", { rules: 1 }, 78],
])("neither a grant nor a yes that comes after it lifts a refusal by %s", async (_, config, code) => {
  const box = await onBranch();
  const terminal = new Terminal(box);
  const end = terminal.enter("git push");
  await terminal.see("[y/n/a]");
  box.config(config);
  terminal.type("a\r");
  expect([await end(), await exitOf(box, "git push")]).toEqual([code, code]);
});

test("status lists the grants of all sessions, and revoke drops them and unused approvals, but no pause", async () => {
  const box = await onBranch();
  await approved(box, "git push", "--branch");
  await questionOf(box, "git push origin vat:main");
  await box.tollgate("approve", await pendingId(box));
  await box.sh("TOLLGATE_SESSION=three tollgate pause");
  const { out } = await box.sh("TOLLGATE_SESSION=two tollgate status");
  expect(out).toContain("for the shells with TOLLGATE_SESSION=one:\n    pushes to vat on ~/remote.git");
  expect(out).toMatch(/not yet used:\n.*vat:main/);
  expect((await box.sh("TOLLGATE_SESSION=two tollgate revoke")).out).toBe("Revoked 1 grant and 1 unused approval.\n");
  expect([await exitOf(box, "git push"), await exitOf(box, "git push origin vat:main")]).toEqual([75, 75]);
  expect((await box.sh("TOLLGATE_SESSION=three tollgate status")).out).toStartWith("tollgate: PAUSED");
});
