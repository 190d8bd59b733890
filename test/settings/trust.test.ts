import { describe, expect, test } from "bun:test";
import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installed, type Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const rules = (action: string) => JSON.stringify({ rules: [{ pattern: "git-push", action }] });
const recordOf = (box: Sandbox, path: string) =>
  join(box.home, "trust", new Bun.CryptoHasher("sha256").update(path).digest("hex"));

async function answerTrust(box: Sandbox, keys = "yes\r", cwd = box.work) {
  const terminal = new Terminal(box, undefined, { cwd });
  const end = terminal.enter("tollgate trust");
  await terminal.see("Type yes");
  terminal.type(keys);
  return { code: await end(), screen: terminal.text() };
}

async function actionIn(box: Sandbox, directory = box.work) {
  return (await box.json("explain", "--", "git", "-C", directory, "push", "origin", "main")).action;
}

test("what tightens applies at once", async () => {
  const box = await installed();
  box.config({ default_action: "allow" });
  box.write("work/.tollgate.json", `\ufeff${rules("deny")}\r\n`);
  expect((await box.sh(`cd /; git -C ${box.work} push`)).code).toBe(77);
});

test("what loosens is ignored until it is trusted, and the question says so", async () => {
  const box = await installed();
  box.write("work/.tollgate-off", "");
  box.write("work/sub/file", "");
  const terminal = new Terminal(box);
  await terminal.answer("git push", "n\r");
  expect(terminal.text()).toContain("~/work/.tollgate-off is not trusted, so what it allows is ignored");
  expect(await answerTrust(box)).toMatchObject({ code: 0, screen: expect.stringContaining("tollgate is off here") });
  expect(JSON.parse(box.read(recordOf(box, box.work))).path).toBe(box.work);
  expect((await box.sh("cd sub; git push")).code).toBe(0);
  expect(box.decisions()).toEqual(["denied", "allowed-off"]);
  expect((await box.tollgate("status")).out).toMatch(/^tollgate: DISABLED\n[\s\S]*~\/work \(trusted\)/);
  await box.tollgate("untrust");
  expect(await actionIn(box)).toBe("prompt");
});

test("only a typed yes grants trust", async () => {
  const box = await installed();
  box.write("work/.tollgate.json", rules("allow"));
  expect(await answerTrust(box, "y\r")).toMatchObject({ code: 1, screen: expect.stringContaining("Allow pushes") });
  expect((await box.sh("echo yes | tollgate trust")).code).toBe(1);
  expect(await new Terminal(box).run("yes yes | tollgate trust")).toBe(1);
  expect(await actionIn(box)).toBe("prompt");
});

describe("trusted rules", () => {
  async function trusted() {
    const box = await installed();
    box.write("work/.tollgate.json", rules("allow"));
    box.git("add", ".");
    box.commit("Allow pushes");
    await answerTrust(box);
    expect(await actionIn(box)).toBe("allow");
    return box;
  }

  test("never lift the user's own deny", async () => {
    const box = await trusted();
    box.write(".tollgate/config.json", rules("deny"));
    expect(await actionIn(box)).toBe("deny");
  });

  test.each([
    [".tollgate.json", rules("ignore")],
    [".tollgate-off", ""],
  ])("need trust again when %s changes", async (name, text) => {
    const box = await trusted();
    box.write(`work/${name}`, text);
    expect(await actionIn(box)).toBe("prompt");
  });

  test("hold through a symlink, and not after a move, even with the record renamed", async () => {
    const box = await trusted();
    symlinkSync(box.work, join(box.root, "link"));
    expect(await actionIn(box, join(box.root, "link"))).toBe("allow");
    const moved = join(box.root, "moved");
    renameSync(box.work, moved);
    box.write("work/file", "");
    renameSync(recordOf(box, box.work), recordOf(box, moved));
    expect(await actionIn(box, moved)).toBe("prompt");
  });

  test("hold in a linked worktree while its files are the same, and not in one that only claims to be", async () => {
    const box = await trusted();
    const tree = join(box.root, "tree");
    box.git("worktree", "add", "-q", tree);
    expect(await actionIn(box, tree)).toBe("allow");
    await box.sh("cp -R ../tree ../copy");
    expect(await actionIn(box, join(box.root, "copy"))).toBe("prompt");
    box.write("tree/.tollgate.json", rules("ignore"));
    expect(await actionIn(box, tree)).toBe("prompt");
    await answerTrust(box, "yes\r", tree);
    expect([await actionIn(box, tree), await actionIn(box)]).toEqual(["pass", "allow"]);
  });
});

test.each([
  ["a FIFO", "mkfifo .tollgate.json", "not a regular file"],
  ["a link to a device", "ln -s /dev/zero .tollgate.json", "not a regular file"],
  ["huge", "head -c 3000000 /dev/zero > .tollgate.json", "larger than 1 MB"],
  ["deeply nested", `perl -e 'print "[" x 500000' > .tollgate.json`, "nested too deeply"],
  ["broken", "echo '{' > .tollgate.json", "not valid JSON"],
  [
    "after a command to run",
    `echo '{"notify":{"command":["touch","ran"]}}' > .tollgate.json`,
    "notify is an unknown key",
  ],
])("a project file that is %s closes the gate for watched commands only", async (_, make, cause) => {
  const box = await installed();
  const { code, err } = await box.sh(`${make}; git status > /dev/null && tollgate --help > /dev/null && git push`);
  expect(code).toBe(78);
  expect(err).toContain(`${box.work}/.tollgate.json`);
  expect(err).toContain(cause);
});
