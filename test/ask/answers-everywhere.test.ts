import { describe, expect, test } from "bun:test";
import { LISTENING, PUSH, puppet } from "../support/run";
import { BINARY, installed, type Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";
import { pendingId, withNotifier } from "../support/waiting";

const REASON = "Rebase on hers first, then run the tests";
const TWO_PUSHES = `${PUSH}:one && ${PUSH}:two`;

interface Asked {
  box: Sandbox;
  /** Where the question shows. */
  terminal: Terminal;
  /** The exit code of the line, and all that it printed. */
  result(): Promise<{ code: number; printed: string }>;
}

function script(box: Sandbox, line: string) {
  box.write("work/Makefile", `deploy:\n\t@${TWO_PUSHES}\n`);
  return box.script("job", `{ ${line}; } > ~/printed 2>&1; echo $? > ~/code`);
}

function asked(box: Sandbox, terminal: Terminal): Asked {
  const result = async () => ({ code: Number(await until(() => box.read("code"))), printed: box.read("printed") });
  return { box, terminal, result };
}

/** Each runs a shell line, and returns once its first question takes keys. */
const CHANNELS: Record<string, (line: string) => Promise<Asked>> = {
  async terminal(line) {
    const box = await installed();
    const terminal = new Terminal(box);
    terminal.enter(script(box, line));
    await terminal.see("[y/n/a]");
    return asked(box, terminal);
  },
  async run(line) {
    const { box, terminal, push } = await puppet();
    push(script(box, line));
    await terminal.see(LISTENING);
    return asked(box, terminal);
  },
  async watch(line) {
    const box = await installed();
    const terminal = new Terminal(box, [BINARY, "watch"]);
    await terminal.see("Watching");
    box.start([script(box, line)]);
    await terminal.see("[y/n/a]");
    return asked(box, terminal);
  },
  async tmux(line) {
    const box = await withNotifier();
    box.start([script(box, line)]);
    const terminal = new Terminal(box, [BINARY, "popup", await pendingId(box)]);
    await terminal.see(LISTENING);
    return asked(box, terminal);
  },
};

describe.each(Object.entries(CHANNELS))("on the channel %s", (channel, ask) => {
  test("a line that is no answer says so, and a reason reaches the command", async () => {
    const { box, terminal, result } = await ask(PUSH);
    terminal.type("yes but later\r");
    await terminal.see("That is not an answer");
    await terminal.see("[y/n/a]", channel === "terminal" || channel === "watch" ? 2 : 1);
    terminal.type(`n ${REASON}`);
    await terminal.see(REASON);
    terminal.type("\r");
    expect(await result()).toMatchObject({ code: 77, printed: expect.stringContaining(REASON) });
    expect(box.log()).toMatchObject([{ decision: "denied", channel, reason: REASON }]);
  });

  test("b covers the next push to that branch", async () => {
    const { box, terminal, result } = await ask(`${PUSH} && git commit --allow-empty -m More && ${PUSH}`);
    terminal.type("b\r");
    expect([(await result()).code, box.pushed()]).toEqual([0, true]);
  });

  test("always adds a rule, and says which", async () => {
    const { box, terminal, result } = await ask(PUSH);
    terminal.type("always\r");
    expect(await result()).toMatchObject({ code: 0, printed: expect.stringContaining("Added rule 1") });
    if (channel === "run" || channel === "watch") await terminal.see("Added rule 1");
    expect(box.read(".tollgate/config.json")).toContain('"safe": true');
  });

  test.skipIf(!Bun.which("make"))("r covers the rest of a script (needs make)", async () => {
    const { box, terminal, result } = await ask("make deploy");
    await terminal.see("r: the rest of make deploy");
    terminal.type("r\r");
    expect([(await result()).code, box.log().length]).toEqual([0, 2]);
  });
});
