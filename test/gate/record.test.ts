import { expect, test } from "bun:test";
import { installed } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId } from "../support/waiting";

test("explain, the request and the log have the same operations", async () => {
  const box = await installed();
  const refs = [
    { ref: "refs/heads/main", old: box.git("rev-parse", "origin/main"), new: box.git("rev-parse", "main") },
  ];
  const operations = [{ pattern: "git-push-force", remote: "origin", url: box.remote, refs }];
  expect(await box.json("explain", "--", "git", "push", "-f")).toMatchObject({ operations });
  await box.sh("git push -f; git push -f");
  expect(await box.json("pending")).toMatchObject([{ operations }]);
  expect(box.log()).toMatchObject([{ operations }, { operations }]);
  expect(new Set(box.log().map(({ id }) => id.match(/^[a-f0-9]{8}$/)[0])).size).toBe(2);
});

test("a ref that does not exist is null, and one that is not known is absent", async () => {
  const box = await installed();
  await box.sh("git tag v1; TOLLGATE=off git push origin main:old");
  const tip = box.git("rev-parse", "main");
  const { operations } = await box.json("explain", "--", "git", "push", "origin", "main:fresh", ":old", "v1");
  expect(operations[0].refs).toEqual([
    { ref: "refs/heads/fresh", old: null, new: tip },
    { ref: "refs/heads/old", old: tip, new: null },
    { ref: "refs/tags/v1", new: tip },
  ]);
  expect((await box.json("explain", "--", "git", "status")).operations).toEqual([]);
});

test("another tool gives a subject, and credentials in a URL are masked", async () => {
  const box = await installed();
  box.write("work/package.json", '{"name": "shop", "version": "1.2.0"}');
  expect((await box.json("explain", "--", "npm", "publish")).operations).toMatchObject([{ subject: "shop@1.2.0" }]);
  box.git("remote", "set-url", "origin", "https://me:hunter2@code.test/acme/shop.git");
  expect((await box.json("explain", "--", "git", "push")).operations[0].url).toBe(
    "https://***@code.test/acme/shop.git",
  );
});

test("every push of an alias is shown and logged", async () => {
  const box = await installed();
  box.script("gh", "true");
  box.write(".config/gh/config.yml", "aliases:\n  ship: '!git push origin feature/x && git push prod main'\n");
  await box.sh("git branch feature/x; git remote add prod ~/prod.git");
  const terminal = new Terminal(box);
  await terminal.answer("gh ship", "n\r");
  expect(terminal.text()).toContain("feature/x → origin");
  expect(terminal.text()).toContain("main → prod");
  expect(box.log()[0].operations.map(({ remote }) => remote)).toEqual(expect.arrayContaining(["origin", "prod"]));
});

test.each([
  ["git push origin vat", 0],
  ["git push -qu origin vat:refs/heads/vat", 0],
  ["mkdir sub; cd sub; git push origin @", 0],
  ["git push --no-verify origin vat", 75],
  ["git push -o ci.skip origin vat", 75],
  ["git -c core.hooksPath=/dev/null push origin vat", 75],
  ["git push -f origin vat", 75],
  ["git push origin vat:other", 75],
  ["git commit -q --allow-empty -m more; git push origin vat", 75],
])("after `git push origin HEAD` was approved, `%s` exits with %d", async (line, code) => {
  const box = await installed();
  await box.sh("git checkout -qb vat; git push origin HEAD");
  await box.tollgate("approve", await pendingId(box));
  expect((await box.sh(line)).code).toBe(code);
});
