import { expect } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parseConfig } from "../../src/policy/parse";
import { CRASH, damaged, fuzz, orFault } from "../support/fuzz";
import { installed, type Sandbox } from "../support/sandbox";

const CONFIG = JSON.stringify({
  default_action: "prompt",
  rules: [{ pattern: "git-push-force", action: "deny", branch: "main", directory: "~/*", lease: false }],
  watch: [{ id: "make-release", tool: "make", command: ["release"], includes: ["git-push"] }],
  notify: { tmux: false, command: [] },
  wait_seconds: 0,
});

fuzz("a damaged config keeps all its rules, or is refused by its name", 1000, () => [
  damaged(CONFIG),
  (bytes) => {
    const config = orFault(() => parseConfig("config.json", bytes.toString()));
    const { rules = [], watch = [] } = config && bytes.length > 0 ? Bun.JSONC.parse(bytes.toString()) : {};
    // Spaces around a value and invisible letters are dropped on purpose.
    const tidy = (_: string, value) => (typeof value === "string" ? value.replace(/\p{Cf}/gu, "").trim() : value);
    if (config) expect(config).toMatchObject(JSON.parse(JSON.stringify({ rules, watch }, tidy)));
    if (!config) expect(() => parseConfig("config.json", bytes.toString())).toThrow(/^config\.json/);
  },
]);

/** Every record in the home, whatever kinds there are by now. The order does not depend on their random names. */
function recordsOf(box: Sandbox) {
  const names = [...new Bun.Glob("**").scanSync({ cwd: box.home, dot: true })].filter(
    (name) => !/schema|^bin.\w/.test(name),
  );
  const records = names.map((name) => ({
    path: join(box.home, name),
    text: readFileSync(join(box.home, name), "latin1"),
  }));
  const place = ({ path, text }) => `${path.replace(/[0-9a-f]{6,}|\d+/g, "")} ${String(text.length).padStart(6)}`;
  return records.filter(({ text }) => text.startsWith("{")).sort((a, b) => (place(a) < place(b) ? -1 : 1));
}

const READERS = ["status", "pending", "log", "log --json", "show", "undo --dry-run", "explain git push"];

fuzz("no damaged record lets a push through, or crashes a command that reads it", 12, async () => {
  const box = await installed();
  box.env.TOLLGATE_SESSION = "fuzz";
  box.script("gh", "");
  box.script("make", "");
  box.config(JSON.parse(CONFIG));
  await box.install();
  const answered = (line: string, answer: string) =>
    `${line}; tollgate ${answer} $(tollgate pending --json | cut -d'"' -f4);`;
  await box.sh(`
    ${answered("gh pr merge 7", "approve --session")} gh pr merge 7
    ${answered("git push origin main:done", "approve")} git push origin main:done
    ${answered("git push origin main:approved", "approve")}
    ${answered("git push origin main:refused", "deny")}
    git push`);
  expect(box.pushed("main")).toBe(false);
  expect(box.decisions()).toContain("allowed-once");

  const records = recordsOf(box);
  const check = async ([path, bytes, reader]: [string, Buffer, string]) => {
    for (const record of records) box.write(record.path, Buffer.from(record.text, "latin1"));
    box.write(path, bytes);
    const { code, err } = await box.sh(`tollgate ${reader} || [ $? -le 2 ] && git push`);
    expect(err).not.toMatch(CRASH);
    expect(code).toBeOneOf([75, 77, 78]);
    // Damage may leave a valid config that says something else.
    if (path.endsWith("config.json") && orFault(() => parseConfig(path, new TextDecoder().decode(bytes)))) return;
    expect((await box.sh("git push --force")).code).toBeOneOf([77, 78]);
    expect((await box.sh("make release")).code).toBeOneOf([75, 77, 78]);
  };
  const damages = records.map(({ path, text }) =>
    fc.tuple(fc.constant(path), damaged(text), fc.constantFrom(...READERS)),
  );
  return [fc.oneof(...damages), check];
});
