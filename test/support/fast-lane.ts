import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hasPrelude } from "../../src/os/prelude";
import { BINARY, Sandbox, SYSTEM_PATH } from "./sandbox";
import { template } from "./scratch";

export const HAS_CC = process.platform === "linux" && !!Bun.which("cc");
/** How a 64-bit program for this system starts, in base64. */
export const LAUNCHER_START = process.platform === "darwin" ? "z/rt/" : "f0VMRgIB";
export const HAS_LAUNCHER = existsSync(BINARY) && !hasPrelude(BINARY) && readFileSync(BINARY).includes(LAUNCHER_START);
export const HAS_LANE = HAS_CC && (HAS_LAUNCHER || hasPrelude(BINARY));

/** Gives a function for the path of a C program of test/support, compiled on first use. */
export function compiled(source: string, flags: string[] = []) {
  const directory = template((cwd) => {
    const command = ["cc", "-Wall", "-Wextra", "-Werror", ...flags, "-o", "program", join(import.meta.dir, source)];
    const { success, stderr } = Bun.spawnSync(command, { cwd });
    if (!success) throw new Error(stderr.toString());
  });
  return () => join(directory(), "program");
}

const probe = compiled("git-probe.c");

/** Puts the probe in `prefix` as git is laid out there, and gives the directory for PATH. */
export function addProbe(prefix: string) {
  for (const directory of ["bin", "libexec/git-core"]) {
    mkdirSync(join(prefix, directory), { recursive: true });
    copyFileSync(probe(), join(prefix, directory, "git"));
  }
  return join(prefix, "bin");
}

/** tollgate installed in front of the probe. */
export async function withProbe() {
  const box = new Sandbox();
  const real = addProbe(join(box.root, "first"));
  box.env.PATH = `${box.bin}:${box.tools}:${real}:${SYSTEM_PATH}`;
  return { box: await box.install(), real, table: join(box.bin, ".fast-lane/git") };
}

/** From what the probe printed. */
export const tookLane = ({ out }: { out: string }) => /^timer: (unset|bare)/.test(out);
