/**
 * mise keeps a link to itself for each program that it manages, and points it at the first `mise` on PATH. That is
 * tollgate's shim, so these links are pointed at the real mise when one of them is used, and before tollgate is removed.
 */
import { symlinkSync } from "node:fs";
import { attempt } from "../os/errors";
import { list, replaceAtomically } from "../os/files";
import { nameOf, userHome } from "../os/paths";
import { canonical, isProgram, linkTarget } from "../os/quick-files";

export function miseShimsDirectory(): string {
  const { MISE_SHIMS_DIR, MISE_DATA_DIR, XDG_DATA_HOME } = process.env;
  return MISE_SHIMS_DIR || `${MISE_DATA_DIR || `${XDG_DATA_HOME || `${userHome()}/.local/share`}/mise`}/shims`;
}

/** An editor or a cron job may have mise's links on its PATH, but not mise itself. */
export function realMise(onPath: readonly string[]): string | undefined {
  const usual = [`${userHome()}/.local/bin`, "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];
  return [...onPath, ...usual.map((directory) => `${directory}/mise`)].find(isProgram);
}

function leadsToTollgate(link: string): boolean {
  return nameOf(linkTarget(link) ?? "") === "mise" && nameOf(canonical(link)).startsWith("tollgate");
}

/** Gives false if the links could not be changed, as in a sandbox. */
export function repairMiseShims(directory: string, mise: string): boolean {
  const links = list(directory).map((name) => `${directory}/${name}`);
  const repair = (): boolean => {
    for (const link of links.filter(leadsToTollgate)) replaceAtomically(link, (draft) => symlinkSync(mise, draft));
    return true;
  };
  return attempt(repair) ?? false;
}
