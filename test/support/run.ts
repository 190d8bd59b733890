import { BINARY, Sandbox, until } from "./sandbox";
import { Terminal } from "./terminal";

export const RUN = `${BINARY} run --`;
export const PUSH = "git push origin main";
export const QUESTION = "tollgate: allow git [push origin main]? [y/n/a]";
/** In the panel's title once keys count. */
export const LISTENING = "then Enter";
/** Runs a command in a POSIX session of its own, as `setsid` would. */
export const DETACHED = "perl -MPOSIX -e 'fork ? (wait, exit $? >> 8) : (setsid, exec @ARGV)'";

/**
 * A program under `tollgate run` that does nothing by itself: the test makes it print, and it notes every byte it gets.
 * Nothing is installed beforehand.
 */
export async function puppet(box = new Sandbox().withRepository()) {
  box.script(
    "puppet",
    `stty raw -echo
mkfifo ~/cues && exec 3<>~/cues 4<&0
cat <&4 >~/keys &
keys=$!
trap 'kill $keys' EXIT
trap 'stty size <&4 >>~/sizes' WINCH
printf 'puppet ready\\r\\n'
while :; do read -r cue <&3 && eval "$cue"; done`,
  );
  const terminal = new Terminal(box);
  const end = terminal.enter(`clear; ${RUN} puppet`);
  await terminal.see("puppet ready");
  const cue = (line: string) => void box.write("cues", `${line}\n`);
  const asking = () => terminal.text().includes("[y/n/a]");
  let files = 0;
  return {
    box,
    terminal,
    end,
    cue,
    asking,
    print: (text: string | Uint8Array) => cue(`cat ${box.write(`print${++files}`, text)}`),
    push: (command = PUSH) => cue(`(${DETACHED} ${command} </dev/null &>/dev/null; echo $? >>~/codes) &`),
    codes: async (count = 1) => (await until(() => box.read("codes").match(`^(\\d+\\n){${count}}`)))[0].trim(),
    async answer(keys: string) {
      await terminal.see(LISTENING);
      terminal.type(keys);
      await until(() => !asking());
    },
    /** All that the program has been sent. */
    async keys() {
      terminal.type("END");
      return (await until(() => box.read("keys").endsWith("END") && box.read("keys"))).slice(0, -3);
    },
  };
}

/** Every cell with its looks, the scrollback, the cursor and the modes. */
export function snapshot(screen: Terminal["screen"]) {
  const buffer = screen.buffer.active;
  const lines = Array.from({ length: buffer.length }, (_, row) =>
    Array.from({ length: screen.cols }, (_, column) => {
      const cell = buffer.getLine(row).getCell(column);
      const looks = cell.isAttributeDefault()
        ? ""
        : [cell.getFgColor(), cell.getBgColor(), cell.isBold(), cell.isDim()];
      return `${cell.getChars() || " "}${looks}`;
    })
      .join("")
      .trimEnd(),
  );
  return { type: buffer.type, cursor: [buffer.cursorX, buffer.cursorY], modes: screen.modes, lines };
}
