import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../../../src/os/errors";
import { onCleanUp } from "../../support/cleanup";
import { LISTENING } from "../../support/run";
import { BINARY, Sandbox, SYSTEM_PATH, until } from "../../support/sandbox";
import { Terminal } from "../../support/terminal";
import { CODEX, type RealAgent } from "./agents";
import { scriptedModel, type ToolCall } from "./model";

/** Codex leaves a daemon behind. Only what a trial started has the trial's HOME. */
function endLeftovers(box: Sandbox) {
  for (const pid of readdirSync("/proc").filter(Number)) {
    const variables = attempt(() => readFileSync(`/proc/${pid}/environ`, "utf8").split("\0"));
    if (variables?.includes(`HOME=${box.root}`)) attempt(() => process.kill(Number(pid), "SIGKILL"));
  }
}

/** A real agent in a repository with a commit to push. Change `box` as a scenario needs, then `start`. */
export class Trial {
  readonly box = new Sandbox().withRepository();
  readonly model;
  terminal: Terminal;
  private turns = 0;

  constructor(
    public agent: RealAgent,
    withMcp = false,
  ) {
    this.model = scriptedModel(agent.protocol, agent.shell("").name);
    const PATH = `${this.box.tools}:${process.env.AGENTS_PATH}:${SYSTEM_PATH}`;
    const TMPDIR = dirname(this.box.write("tmp/.keep", ""));
    Object.assign(
      this.box.env,
      { PATH, TMPDIR, SHELL: "/bin/bash", LANG: "C.UTF-8" },
      agent.setUp(this.box, this.model.url, withMcp),
    );
    onCleanUp(() => endLeftovers(this.box));
  }

  denying(words: string) {
    const options = this.agent.deny(this.box, words) ?? "";
    this.agent = { ...this.agent, command: `${this.agent.command} ${options}` };
    return this;
  }

  withSandbox() {
    this.agent.sandbox?.(this.box);
    return this;
  }

  /** Types `line` into a person's shell, in a new terminal. */
  async start(line = `${BINARY} run -- ${this.agent.command}`) {
    this.terminal = new Terminal(this.box);
    this.terminal.type(`${line}\r`);
    await this.terminal.see(this.agent.ready);
    return this;
  }

  /** With its hook, in a terminal that has no shim on its PATH and in which `before` has run. */
  async startHooked(line = this.agent.command, before = "true") {
    const { code, err } = await this.box.tollgate("install", "--agents", this.agent.name);
    if (code !== 0) throw new Error(err);
    const terminal = new Terminal(this.box);
    this.terminal = terminal;
    await terminal.run(before);
    terminal.type(`${line}\r`);
    if (this.agent.name === CODEX.name) {
      await terminal.see("Trust all");
      // Codex drops the keys that come as the dialog opens.
      await until(() => {
        terminal.type("2");
        return terminal.text().includes("› 2.");
      });
      terminal.type("\r");
    }
    await terminal.see(this.agent.ready);
    return this;
  }

  /** Runs a line to its end in a person's terminal. */
  runInTerminal(line: string) {
    this.terminal = new Terminal(this.box);
    return this.terminal.run(line);
  }

  /** Has the model run a command, or make these calls at once, in its next turn. Gives the words that end that turn. */
  plan(what: string | ToolCall[], options?: object) {
    const calls = typeof what === "string" ? [this.agent.shell(what, options)] : what;
    const id = `turn${++this.turns}`;
    const text = `Part ${this.turns} is over.`;
    this.model.steps.push({ id, calls }, { id: `${id}end`, text });
    return text;
  }

  /** Prompts the agent, and the model does as planned. The function returned waits, and gives all the model was told. */
  async prompt(what: string | ToolCall[], options?: object, words = `Ship part ${this.turns + 1}`) {
    const text = this.plan(what, options);
    this.terminal.type(words);
    await this.terminal.see(words);
    // An Enter that comes hard on the heels of other keys is taken for part of a paste.
    await Bun.sleep(300);
    this.terminal.type("\r");
    return async () => {
      await this.terminal.see(text);
      return this.model.requests.at(-1) as string;
    };
  }

  /** What the model was told about its last calls. */
  lastResult() {
    const { messages, input, contents } = JSON.parse(this.model.requests.at(-1));
    const turns = (messages ?? input ?? contents).map((turn: object) => JSON.stringify(turn));
    return turns.findLast((turn: string) => /"(tool_result|function_call_output|functionResponse)"/.test(turn));
  }

  /** Presses a key in Claude Code's dialog once that shows `text`, and gives the screen with the dialog on it. */
  async press(key: string, text = "tollgate: allow") {
    const { terminal } = this;
    const isOpen = () => terminal.text().includes("Do you want to proceed?");
    await until(
      () => isOpen() && terminal.text().includes(text),
      () => `a dialog with ${text} on this screen:\n${terminal.text()}`,
    );
    // Keys that come as a dialog opens are dropped, and it is drawn in several steps.
    await Bun.sleep(700);
    const screen = terminal.text();
    terminal.type(key);
    await until(() => !isOpen());
    return screen;
  }

  /** Answers the question of `tollgate run`, and gives the screen with the question on it. */
  async answer(keys: string) {
    await this.terminal.see(LISTENING);
    const screen = this.terminal.text();
    this.terminal.type(`${keys}\r`);
    await until(() => !this.terminal.text().includes(LISTENING));
    return screen;
  }
}
