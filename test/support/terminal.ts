import { Terminal as Screen } from "@xterm/headless";
import { onCleanUp } from "./cleanup";
import { type Options, type Sandbox, until } from "./sandbox";

/** A person's terminal: a real pseudo-terminal, and an emulator that shows what is on its screen. */
export class Terminal {
  readonly screen = new Screen({ cols: 120, rows: 40, allowProposedApi: true });
  readonly process: Bun.Subprocess;
  readonly pty: Bun.Terminal;
  /** Every byte written so far, escape sequences included. */
  raw = "";
  private commands = 0;

  constructor(box: Sandbox, command = ["bash", "--noprofile", "--norc"], options: Options = {}) {
    this.process = Bun.spawn(command, {
      cwd: options.cwd ?? box.work,
      env: { ...box.env, PS1: "$ ", HISTFILE: "", ...options.env },
      terminal: {
        cols: this.screen.cols,
        rows: this.screen.rows,
        data: (_, bytes) => {
          this.raw += Buffer.from(bytes).toString("latin1");
          this.screen.write(bytes.slice());
        },
      },
    });
    this.pty = this.process.terminal as Bun.Terminal;
    this.screen.onData((reply) => this.pty.closed || this.pty.write(reply));
    onCleanUp(async () => {
      this.pty.close();
      this.process.kill("SIGKILL");
      await this.process.exited;
    });
  }

  /** The active buffer with its scrollback, wrapped lines joined. */
  text() {
    const buffer = this.screen.buffer.active;
    let text = "";
    for (let row = 0; row < buffer.length; row++) {
      const line = buffer.getLine(row);
      text += (row === 0 || line?.isWrapped ? "" : "\n") + line?.translateToString(true);
    }
    return text.trimEnd();
  }

  type(keys: string) {
    this.pty.write(keys);
  }

  /** Waits until `text` has appeared `times` times. */
  see(text: string, times = 1) {
    return until(
      () => this.text().split(text).length > times,
      () => `${JSON.stringify(text)} on this screen:\n${this.text()}`,
    );
  }

  /** Types a command line into the shell. The function returned waits for its exit code. */
  enter(line: string) {
    const mark = `done${++this.commands}`;
    this.type(`${line}; echo "${mark}=$?."\r`);
    const shown = () => this.text().match(new RegExp(`${mark}=(\\d+)\\.`));
    return async () => Number((await until(shown, () => `the end of ${line}:\n${this.text()}`))?.[1]);
  }

  run(line: string) {
    return this.enter(line)();
  }

  /** Runs a line that asks one question, answers it, and gives the exit code. */
  async answer(line: string, keys: string) {
    const asked = this.text().split("[y/n/a]").length;
    const end = this.enter(line);
    await this.see("[y/n/a]", asked);
    this.type(keys);
    return end();
  }
}
