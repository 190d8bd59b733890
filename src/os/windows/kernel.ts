import { dlopen } from "bun:ffi";

const HANDLE = "i64";

export const kernel = dlopen("kernel32.dll", {
  CloseHandle: { args: [HANDLE], returns: "i32" },
  CreateFileW: { args: ["ptr", "u32", "u32", "ptr", "u32", "u32", "ptr"], returns: HANDLE },
  CreateProcessW: { args: ["ptr", "ptr", "ptr", "ptr", "i32", "u32", "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
  ExitProcess: { args: ["u32"], returns: "void" },
  FlushConsoleInputBuffer: { args: [HANDLE], returns: "i32" },
  GetConsoleMode: { args: [HANDLE, "ptr"], returns: "i32" },
  GetConsoleProcessList: { args: ["ptr", "u32"], returns: "u32" },
  GetExitCodeProcess: { args: [HANDLE, "ptr"], returns: "i32" },
  GetProcessTimes: { args: [HANDLE, "ptr", "ptr", "ptr", "ptr"], returns: "i32" },
  GetStdHandle: { args: ["i32"], returns: HANDLE },
  OpenProcess: { args: ["u32", "i32", "u32"], returns: HANDLE },
  PeekConsoleInputW: { args: [HANDLE, "ptr", "u32", "ptr"], returns: "i32" },
  QueryFullProcessImageNameW: { args: [HANDLE, "u32", "ptr", "ptr"], returns: "i32" },
  ReadConsoleInputW: { args: [HANDLE, "ptr", "u32", "ptr"], returns: "i32" },
  SetConsoleCtrlHandler: { args: ["ptr", "i32"], returns: "i32" },
  SetEnvironmentVariableW: { args: ["ptr", "ptr"], returns: "i32" },
  SetHandleInformation: { args: [HANDLE, "u32", "u32"], returns: "i32" },
  WaitForSingleObject: { args: [HANDLE, "i32"], returns: "u32" },
  WriteConsoleW: { args: [HANDLE, "ptr", "u32", "ptr", "ptr"], returns: "i32" },
}).symbols;

export type Handle = bigint;

export const [READ, WRITE] = [0x8000_0000, 0x4000_0000];
export const [SHARE_READ, SHARE_WRITE, SHARE_DELETE] = [1, 2, 4];
export const [OPEN_EXISTING, OPEN_ALWAYS] = [3, 4];

export function wide(text: string): Buffer {
  return Buffer.from(`${text}\0`, "utf16le");
}

export function openFile(path: string, access: number, share: number, disposition: number): Handle | undefined {
  const handle = kernel.CreateFileW(wide(path), access, share, null, disposition, 0, null);
  return handle === -1n ? undefined : handle;
}

export function standardHandle(fd: number): Handle {
  return kernel.GetStdHandle(-10 - fd);
}
