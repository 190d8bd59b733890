import { describe, expect, test } from "bun:test";
import { COMMANDS } from "../../src/cli/all-commands";
import { installed, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

async function offers(box: Sandbox, line: string) {
  const { out } = await box.tollgate("complete", ...line.split(" "));
  return out.split("\n").flatMap((row) => (row ? [row.split("\t")[0]] : []));
}

test("every command and option of the table is offered, and no hidden command", async () => {
  const box = new Sandbox();
  const names = await offers(box, "");
  for (const [name, load] of Object.entries(COMMANDS)) {
    const { hidden, args = {} } = (await load()).default;
    expect(names.includes(name), name).toBe(!hidden);
    const flags = Object.keys(args).filter((key) => args[key]?.type !== "positional");
    expect(await offers(box, `${name} --`)).toEqual([...flags, "help"].map((flag) => `--${flag}`));
  }
});

test.each([
  ["log --decision denied", ["denied", "denied-rule", "denied-hook"]],
  ["log -n 5 --pattern git-push-", ["git-push-force", "git-push-delete"]],
  ["log --since ", []],
  ["install --preset ", ["branches", "recommended"]],
  ["completions ", ["bash", "zsh", "fish"]],
  ["completions zsh ", ["--help"]],
  ["run -- cl", ["claude"]],
  ["run -- claude --", []],
  ["explain --json gi", ["git"]],
  ["hook c", ["claude", "codex", "cursor", "copilot"]],
  ["install --agents claude g", ["gemini"]],
  ["install g", []],
  ["help doc", ["doctor"]],
  ["constructor ", []],
])("`tollgate %s` goes on with %j", async (line, expected) => {
  const box = new Sandbox();
  box.config({ default_action: "broken" });
  expect(await offers(box, line)).toEqual(expected);
});

test("an unknown shell is wrong usage", async () => {
  const { code, out, err } = await new Sandbox().tollgate("completions", "tcsh");
  expect([code, out, err]).toEqual([2, "", "tollgate: completions takes bash, zsh or fish\n"]);
});

const SET_UPS = [
  ["bash", ".bashrc", 'eval "$(tollgate completions bash)"'],
  ["zsh", ".zshrc", 'autoload compinit; compinit -u; eval "$(tollgate completions zsh)"'],
  ["zsh", ".zshrc", "tollgate completions zsh >~/tools/_tollgate; fpath+=~/tools; autoload compinit; compinit -u"],
  ["fish", ".config/fish/config.fish", "set fish_autosuggestion_enabled 0; tollgate completions fish | source"],
] as const;

describe("Tab", () => {
  for (const [shell, file, line] of SET_UPS) {
    test.skipIf(!Bun.which(shell))(`completes in ${shell}, if installed, after ${line}`, async () => {
      const box = await installed();
      box.config({ watch: [{ id: "ship:prod", tool: "ship" }], wait_seconds: 0 });
      box.write(".local/share/fish/generated_completions/none", "");
      box.write("work/subproject/file", "");
      // The function shows the words that the shell has made of the line.
      const show = shell === "fish" ? 'function tollgate; echo "<$argv>"; end' : 'tollgate() { echo "<$*>"; }';
      box.write(file, `${line}\n${show}\necho ready\n`);
      await box.run(["git", "push", "origin", "main", "-o", "$(touch x):`touch x`"]);
      const [{ id }] = await box.json("pending");
      const terminal = new Terminal(box, [shell]);
      await terminal.see("ready");
      for (const [typed, completed] of [
        ["doct\t--a\t", "doctor --ask"],
        ["approve \t", `approve ${id}`],
        ["deny --reason no \t", `deny --reason no ${id}`],
        ["log --pattern=git-push-f\t", "log --pattern=git-push-force"],
        ["log --pattern ship:p\t", "log --pattern ship:prod"],
        ["trust subp\t", "trust subproject"],
      ]) {
        terminal.type(`tollgate ${typed}\r`);
        await terminal.see(`<${completed}`);
      }
      expect(box.git("status", "--short")).toBe("?? subproject/");
    });
  }
});
