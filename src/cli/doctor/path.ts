/** What a PATH makes of the watched tools. */

import { has } from "../../os/abilities";
import { searchDirectories, withTilde } from "../../os/paths";
import { canonical, programAt } from "../../os/quick-files";
import { shellWord } from "../../os/text";
import { watchedTools } from "../../policy/patterns";
import type { Settings } from "../../settings/settings";
import { isTollgate } from "../../shim/real-tool";
import { inHome } from "../../state/home";
import { type Finding, REINSTALL } from "./finding";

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

/** One finding for each cause. `fix` is what brings the shims to the front there. */
export function judgePath(settings: Settings, path: string | undefined, miss: Omit<Finding, "message">): Finding[] {
  const bin = inHome("bin");
  const onPath = searchDirectories(path).some((directory) => canonical(directory) === canonical(bin));
  const causeOf = ({ tool, gated }: Resolution): string => {
    if (gated) return "gated";
    if (!lookUp(tool, bin)) return "no working shim";
    return onPath ? "ahead of the shims on PATH" : `${withTilde(bin)} is not on PATH`;
  };
  return [...Map.groupBy(resolveTools(settings, path), causeOf)].map(([cause, group]): Finding => {
    if (cause === "gated")
      return { check: miss.check, level: "ok", message: `gated: ${group.map(({ tool }) => tool).join(", ")}` };
    const message = `${cause}: ${group.map(({ tool, program }) => `${tool} is ${withTilde(program)}`).join(", ")}`;
    return { ...miss, message, fix: cause === "no working shim" ? REINSTALL : miss.fix };
  });
}

export function checkThisShell(settings: Settings): Finding[] {
  const now = `export PATH=${shellWord(inHome("bin"))}:"$PATH"`;
  const fix = has("posix-shells")
    ? `run \`tollgate install --shell\` and open a new terminal; for this one, run \`${now}\``
    : "use the line that `tollgate install` prints";
  return judgePath(settings, process.env.PATH, { check: "this shell", level: "unprotected", fix });
}
