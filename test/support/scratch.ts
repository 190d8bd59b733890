/** Where tests keep their files, and starting points that are made once and then copied. */
import { accessSync, constants, mkdtempSync, realpathSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt } from "../../src/os/errors";

const MEMORY = "/dev/shm";
const ROOM_BYTES = 2e9;

/** In a container the memory file system is often small, and runs no programs. */
function canUseMemory() {
  const { bavail, bsize } = statfsSync(MEMORY);
  const program = join(MEMORY, `tollgate-${crypto.randomUUID()}`);
  writeFileSync(program, "", { mode: 0o700 });
  try {
    accessSync(program, constants.X_OK);
  } finally {
    rmSync(program);
  }
  return bavail * bsize > ROOM_BYTES;
}

/** An install makes some 180 links, which cost several times as much on a disk. TMPDIR overrides the choice. */
const PARENT = !process.env.TMPDIR && attempt(canUseMemory) ? MEMORY : tmpdir();

export function makeScratch() {
  return realpathSync(mkdtempSync(join(PARENT, "tollgate-")));
}

export function removeScratch(directory: string) {
  rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
}

const templates = new Map<(directory: string) => void, string>();

/** Gives a function for the path of a directory that `fill` prepares on first use. Tests only read it. */
export function template(fill: (directory: string) => void) {
  return () => {
    if (!templates.has(fill)) {
      const directory = makeScratch();
      fill(directory);
      templates.set(fill, directory);
    }
    return templates.get(fill) as string;
  };
}

export function removeTemplates() {
  for (const directory of templates.values()) removeScratch(directory);
  templates.clear();
}
