/** A lock is a file held open for writing that admits no second writer. It can still be renamed and removed. */
import { kernel, OPEN_ALWAYS, OPEN_EXISTING, openFile, READ, SHARE_DELETE, SHARE_READ, WRITE } from "./kernel";
import { isPresent } from "./quick-files";

export function tryLock(path: string): (() => void) | undefined {
  const handle = openFile(path, WRITE, SHARE_READ | SHARE_DELETE, OPEN_ALWAYS);
  return handle === undefined ? undefined : () => void kernel.CloseHandle(handle);
}

export function isLocked(path: string): boolean {
  const handle = openFile(path, READ, SHARE_READ | SHARE_DELETE, OPEN_EXISTING);
  if (handle !== undefined) kernel.CloseHandle(handle);
  return handle === undefined && isPresent(path);
}
