/** The console as a terminal. Its own line editor cannot be called off, so keys are read and echoed one by one. */
import type { Terminal } from "../types";
import {
  type Handle,
  kernel,
  OPEN_EXISTING,
  openFile,
  READ,
  SHARE_READ,
  SHARE_WRITE,
  standardHandle,
  WRITE,
  wide,
} from "./kernel";

const ENABLE_LINE_INPUT = 2;
const KEY_EVENT = 1;
const END_OF_INPUT = ["\x04", "\x1a"];

function modeOf(handle: Handle): number | undefined {
  const mode = new Uint32Array(1);
  return kernel.GetConsoleMode(handle, mode) ? mode[0] : undefined;
}

export function isTerminal(fd: number): boolean {
  return modeOf(standardHandle(fd)) !== undefined;
}

function nextKey(input: Handle): string | undefined {
  // An INPUT_RECORD: the kind of event at 0, whether the key went down at 4, and its character at 14.
  const record = Buffer.alloc(20);
  const count = new Uint32Array(1);
  while (kernel.PeekConsoleInputW(input, record, 1, count) && count[0]) {
    kernel.ReadConsoleInputW(input, record, 1, count);
    if (record.readUInt16LE(0) === KEY_EVENT && record.readUInt32LE(4)) return record.toString("utf16le", 14, 16);
  }
  return undefined;
}

export function openConsole(): Terminal | undefined {
  // Editors start their commands on a console that nobody sees, with every stream redirected.
  if (![0, 1, 2].some(isTerminal)) return undefined;
  const [input, output] = ["CONIN$", "CONOUT$"].map((name) =>
    openFile(name, READ + WRITE, SHARE_READ | SHARE_WRITE, OPEN_EXISTING),
  );
  if (input === undefined || output === undefined) return undefined;
  const write = (text: string): void => {
    const shown = text.replaceAll("\n", "\r\n");
    kernel.WriteConsoleW(output, wide(shown), shown.length, new Uint32Array(1), null);
  };
  let line = "";
  return {
    state() {
      const mode = modeOf(input);
      if (mode === undefined) return "gone";
      return mode & ENABLE_LINE_INPUT ? "ours" : "busy";
    },
    write,
    discardInput() {
      kernel.FlushConsoleInputBuffer(input);
      line = "";
    },
    read() {
      for (let key = nextKey(input); key !== undefined; key = nextKey(input)) {
        if (END_OF_INPUT.includes(key)) return "";
        if (key === "\r" || key === "\n") {
          write("\n");
          return `${line}\n`;
        }
        if (key === "\b" && line) {
          line = line.slice(0, -1);
          write("\b \b");
        } else if (key >= " ") {
          line += key;
          write(key);
        }
      }
      return undefined;
    },
    close() {
      for (const handle of [input, output]) kernel.CloseHandle(handle);
    },
  };
}
