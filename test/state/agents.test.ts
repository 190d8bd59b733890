import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import type { ProcessInfo } from "../../src/os/processes";
import { agentOfCommand, isUsersHook, recogniseAgent } from "../../src/state/ancestry";
import { likeMac } from "../support/mac";
import { PUSH } from "../support/run";
import { installed, Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const SUPPORT = "/Users/me/Library/Application Support";

test.each([
  [`${SUPPORT}/fnm/bin/node ${SUPPORT}/fnm/bin/gemini --yolo`, "gemini"],
  [`node --no-warnings ${SUPPORT}/fnm/bin/gemini fix the tests`, "gemini"],
  [`${SUPPORT}/Claude/2.1/claude --add-dir src/shop`, "claude"],
  ["/Users/JosM-CM-)/My Dev - Tools/bin/codex -c a=b", "codex"],
  ["./my tools/codex", "codex"],
  [`${SUPPORT}/bin/vim ${SUPPORT}/claude`, undefined],
  ["/bin/cat notes/claude", undefined],
  ["/bin/sh -c /opt/claude", undefined],
  ["", undefined],
])("`%s` is the command of %s", (command, name) => expect(agentOfCommand(command)?.name).toBe(name));

test("a path with a space ends where the file on disk does", () => {
  const script = new Sandbox().script("a -b/gemini", "");
  expect(agentOfCommand(`node ${script} fix src/vat.ts`)?.name).toBe("gemini");
});

/** Outermost first. `!` has the marker; `|` leads a session, `^` one with a terminal, and `&` a process group. */
function agentBehind(chain: string) {
  const all: ProcessInfo[] = [];
  const words = chain.split(" ");
  for (const [index, word] of words.entries()) {
    const [pid, above] = [index + 1, all[0]];
    const leads = !above || /[|^]/.test(word);
    all.unshift({
      pid,
      parent: index,
      group: leads || word.includes("&") ? pid : above.group,
      session: leads ? pid : above.session,
      terminal: word.includes("^") ? `pts/${pid}` : leads ? undefined : above.terminal,
      started: "",
      command: word.replace(/[!|^&]/g, ""),
    });
  }
  const startingVariables = (pid: number) => () => (words[pid - 1].includes("!") ? "1" : undefined);
  return recogniseAgent({ env: { AI_AGENT: "1" }, lineage: all, runs: [], startingVariables });
}

test.each([
  ["a tmux server that an agent once started", "init |tmux! ^zsh! &git!"],
  ["its popup", "init |tmux! ^sh! tollgate!"],
  ["an editor that systemd has adopted", "init |/lib/systemd/systemd |code! host! ^zsh! &git!"],
  ["a terminal that sets it", "init |kitty ^zsh! &git!"],
  ["a start-up file that exports it", "init |kitty ^zsh &make! sh! git!"],
])("a marker is left over in %s", (_, chain) => expect(agentBehind(chain)).toBeUndefined());

test.each([
  ["through script", "init |kitty ^zsh &robot sh! script! ^git!"],
  ["through script and an interactive shell", "init |kitty ^zsh &robot script! ^bash! &git!"],
  ["through script, with the marker from its own start", "init |robot! script! ^sh! git!"],
  ["on a terminal that it makes itself", "init |kitty ^zsh &robot ^bash! git!"],
  ["on the terminal that it shares", "init |kitty ^zsh &robot sh! git!"],
  ["in a sandbox", "bwrap! ^bash! &git!"],
])("an agent of an unknown name runs git %s", (_, chain) => expect(agentBehind(chain)).toBe("agent"));

const CLAUDE_HOOK = { AI_AGENT: "claude-code_2_harness", CLAUDE_CODE_CHILD_SESSION: "1" };
const CLAUDE_MODEL = { ...CLAUDE_HOOK, AI_AGENT: "claude-code_2_agent" };
const CODEX_HOOK = { CODEX_MANAGED_PACKAGE_ROOT: "/opt/codex" };
const CODEX_MODEL = { ...CODEX_HOOK, CODEX_THREAD_ID: "t1" };
const COPILOT = { COPILOT_CLI_BINARY_VERSION: "1" };

/** `given` are the variables that the agent gave its child, and `own` those of the command further down. */
test.each(
  [
    ["Claude Code's hook", true, "claude", CLAUDE_HOOK],
    ["Claude Code's model", false, "claude", CLAUDE_MODEL],
    ["Claude Code's MCP server", false, "claude", { AI_AGENT: CLAUDE_HOOK.AI_AGENT }],
    ["a line that copies the hook's variables", false, "claude", CLAUDE_MODEL, CLAUDE_HOOK],
    ["Codex's hook", true, "codex", CODEX_HOOK],
    ["Codex's model", false, "codex", CODEX_MODEL],
    ["Codex's MCP server", false, "codex", {}],
    ["a script that drops Codex's marker", false, "codex", CODEX_MODEL, CODEX_HOOK],
    ["Gemini CLI's hook", true, "gemini", { GEMINI_PROJECT_DIR: "/shop" }],
    ["Gemini CLI's model", false, "gemini", { GEMINI_CLI: "1" }],
    ["Copilot CLI's hook", true, "copilot", { ...COPILOT, COPILOT_CLI: "1", COPILOT_PROJECT_DIR: "/shop" }],
    ["Copilot CLI's status line", true, "copilot", COPILOT],
    ["Copilot CLI's MCP server", false, "copilot", { ...COPILOT, COPILOT_AGENT_SESSION_ID: "s1" }],
    ["an agent that a hook has started", false, "opencode", { ...CLAUDE_HOOK, OPENCODE: "1" }],
  ].map(([what, expected, agent, given, own = given]) => ({ what, expected, agent, given, own })),
)("$what is a hook of the user's: $expected", ({ expected, agent, given, own }) => {
  const lineage = ["curl", "sh", agent].map((command, pid) => ({ pid, command }));
  const startingVariables = () => (name: string) => given[name];
  expect(isUsersHook({ env: own, lineage, runs: [], startingVariables }, agent)).toBe(expected);
});

/** Whatever runs the tests may itself be an agent, so the program leaves its ancestors. */
const ORPHAN = `if (fork) { wait; sleep 60 } elsif ($middle = $$ and fork) { exit } else { select undef, undef, undef, 0.02 while getppid == $middle; exec @ARGV }`;

describe.each([
  ["/proc", (box: Sandbox) => box],
  ["a Mac's ps", likeMac],
])("seen through %s", (_, prepare) => {
  test("an agent of an unknown name cannot answer on a terminal of its own", async () => {
    const box = prepare(await installed());
    const script = process.platform === "darwin" ? `script -q /dev/null ${PUSH}` : `script -qec '${PUSH}' /dev/null`;
    box.script("robot", `export AI_AGENT=robot; while echo y; do sleep 0.1; done | ${script}; echo "ended $?"`);
    const terminal = new Terminal(box, ["perl", "-e", ORPHAN, "robot"]);
    await terminal.see("ended");
    expect(box.log()).toMatchObject([{ decision: "unanswered", agent: "agent" }]);
  });

  test("Gemini CLI is known under a path with a space, also where it has a shell on a terminal", async () => {
    const box = prepare(await installed());
    const gemini = box.script(join(box.root, "Application Support/gemini"), `set -m; GEMINI_CLI=1 ${PUSH}; echo ended`);
    await new Terminal(box, ["perl", "-e", ORPHAN, "bash", gemini]).see("ended");
    expect(box.log()).toMatchObject([{ decision: "unanswered", agent: "gemini" }]);
  });
});
