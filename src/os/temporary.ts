import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { attempt } from "./errors";
import { remove } from "./files";

export interface TemporaryDirectory extends Disposable {
  path: string;
}

/** Makes a private directory, which is removed at the end of the block that holds it with `using`. */
export function temporaryDirectory(): TemporaryDirectory {
  const path = mkdtempSync(join(resolve(tmpdir()), "tollgate-"));
  return { path, [Symbol.dispose]: () => void attempt(() => remove(path)) };
}
