/** There is no exec, so the shim stays as the tool's parent. `Bun.spawn` would cut its exit code down to a byte. */

import { writeAll } from "../output";
import type { ExecNote } from "../types";
import { batchLine, programLine } from "./command-line";
import { kernel, standardHandle, wide } from "./kernel";
import { isBatchFile } from "./names";

const STARTUPINFO_BYTES = 104;
const STARTF_USESTDHANDLES = 0x100;
const HANDLE_FLAG_INHERIT = 1;
const INFINITE = -1;
const CANNOT_EXECUTE = 126;

function startupInfo(): Buffer {
  const info = Buffer.alloc(STARTUPINFO_BYTES);
  info.writeUInt32LE(STARTUPINFO_BYTES, 0);
  info.writeUInt32LE(STARTF_USESTDHANDLES, 60);
  for (const fd of [0, 1, 2]) {
    kernel.SetHandleInformation(standardHandle(fd), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    info.writeBigInt64LE(standardHandle(fd), 80 + 8 * fd);
  }
  return info;
}

function setVariable(name: string, value: string): void {
  kernel.SetEnvironmentVariableW(wide(name), wide(value));
}

/** Without it, a wrapper that looks its tool up again would start shims without end. */
export function leaveExecNote({ subject, count }: ExecNote): void {
  setVariable("TOLLGATE_HANDED", `${subject},${count}`);
}

export function readExecNote(): ExecNote {
  const [subject, count] = (process.env.TOLLGATE_HANDED ?? "").split(",");
  return { subject: Number(subject) || 0, count: Number(count) || 0 };
}

/** Returns only if the program could not be started. */
export function runAndExit(path: string, args: readonly string[], variables: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(variables)) setVariable(name, value);
  // By its full path, or a cmd.exe in the working directory would be taken.
  const [program, line] = isBatchFile(path)
    ? [`${process.env.SystemRoot ?? "C:\\Windows"}\\System32\\cmd.exe`, batchLine(path, args)]
    : [path, programLine(path, args)];
  if (line === undefined) {
    writeAll(2, "tollgate: the command was not run: a .cmd program cannot be given an argument with a line break\n");
    exit(CANNOT_EXECUTE);
  }
  const started = new BigInt64Array(3);
  if (!kernel.CreateProcessW(wide(program), wide(line), null, null, 1, 0, null, null, startupInfo(), started)) return;
  // Ctrl-C goes to the whole console. Only now is it ignored here, since a child would inherit that.
  kernel.SetConsoleCtrlHandler(null, 1);
  const [child = 0n] = started;
  const code = new Uint32Array([1]);
  kernel.WaitForSingleObject(child, INFINITE);
  kernel.GetExitCodeProcess(child, code);
  exit(code[0] ?? 1);
}

/** Bun's own exit gives the console its code page back, but takes only a byte. */
export function exit(code: number): never {
  if (code > 255) kernel.ExitProcess(code);
  return process.exit(code);
}
