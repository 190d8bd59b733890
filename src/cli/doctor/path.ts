/** Checks whether a PATH leads to the shims of the watched tools. */

import { dirname } from "node:path";
import { isInstalled } from "../../install/shims";
import { has } from "../../os/abilities";
import { searchDirectories, withTilde } from "../../os/paths";
import { canonical, programAt } from "../../os/quick-files";
import { listOf, shellWord } from "../../os/text";
import { watchedTools } from "../../policy/patterns";
import type { Settings } from "../../settings/settings";
import { isTollgate } from "../../shim/real-tool";
import { inHome } from "../../state/home";
import { installCommand } from "../../state/installation";
import { type Finding, reinstall } from "./finding";

const SHOWN_TOOLS = 6;

export interface Resolution {
  tool: string;
  program: string;
  gated: boolean;
}

function lookUp(tool: string, path: string | undefined): string | undefined {
  return searchDirectories(path)
    .map((directory) => programAt(`${directory}/${tool}`))
    .find(Boolean);
}

/** A tool that is not on `path` at all is left out. */
export function resolveTools(settings: Settings, path: string | undefined): Resolution[] {
  return watchedTools(settings).flatMap((tool) => {
    const program = lookUp(tool, path);
    return program ? [{ tool, program, gated: isTollgate(canonical(program)) }] : [];
  });
}

export function ungatedTools(settings: Settings, path: string | undefined): string[] {
  return resolveTools(settings, path).flatMap(({ tool, gated }) => (gated ? [] : [tool]));
}

/** `install` links only the tools that it finds, so a tool from another shell's PATH has to be shown to it. */
function fixForMissingShims(unlinked: readonly Resolution[]): string {
  const elsewhere = unlinked.filter(({ tool }) => !isInstalled(tool)).map(({ program }) => dirname(program));
  if (elsewhere.length === 0) return reinstall();
  return `run \`env PATH="$PATH":${shellWord([...new Set(elsewhere)].join(":"))} ${installCommand()}\``;
}

export interface Place extends Pick<Finding, "check" | "level"> {
  /** "in this shell" */
  where: string;
  /** What puts the shims on PATH there. */
  toAdd: string;
  /** What brings them to the front there. */
  toMoveUp: string;
}

/** One finding for the tools that are watched on `path`, and one for each reason why others are not. */
export function judgePath(settings: Settings, path: string | undefined, place: Place): Finding[] {
  const { check, level, where, toAdd, toMoveUp } = place;
  const bin = inHome("bin");
  const isOnPath = searchDirectories(path).some((directory) => canonical(directory) === canonical(bin));
  const stateOf = ({ tool, gated }: Resolution): "watched" | "no shim" | "bypassed" =>
    gated ? "watched" : lookUp(tool, bin) ? "bypassed" : "no shim";

  return [...Map.groupBy(resolveTools(settings, path), stateOf)].map(([state, group]): Finding => {
    const names = group.map(({ tool }) => tool);
    if (state === "watched") return { check, level: "ok", message: `tollgate watches ${listOf(names, SHOWN_TOOLS)}` };
    const problem = (why: string, fix: string): Finding => ({
      check,
      level,
      message: `${listOf(names, SHOWN_TOOLS)} ${names.length === 1 ? "is" : "are"} not watched ${where}, because ${why}`,
      fix,
    });
    const programs = listOf(group.map(({ program }) => withTilde(program)));
    if (state === "no shim") return problem(`there is no working shim for ${programs}`, fixForMissingShims(group));
    if (!isOnPath) return problem(`${withTilde(bin)} is not on PATH`, toAdd);
    return problem(`PATH finds ${programs} before ${withTilde(bin)}`, toMoveUp);
  });
}

export function checkThisShell(settings: Settings): Finding[] {
  const exportLine = `\`export PATH=${shellWord(inHome("bin"))}:"$PATH"\``;
  const fix = has("posix-shells")
    ? `run \`tollgate install --shell\` and open a new terminal. For this shell alone, run ${exportLine}`
    : "use the line that `tollgate install` prints";
  const place: Place = { check: "this shell", level: "unprotected", where: "in this shell", toAdd: fix, toMoveUp: fix };
  return judgePath(settings, process.env.PATH, place);
}
