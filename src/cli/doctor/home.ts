/** The shims, and the permissions of the home. */

import { statSync } from "node:fs";
import { version } from "../../../package.json";
import { linkedTools, toolsToLink } from "../../install/shims";
import { has } from "../../os/abilities";
import { checkWritable } from "../../os/dotfiles";
import { attempt, errorText, Fault } from "../../os/errors";
import { withTilde } from "../../os/paths";
import { isProgram } from "../../os/quick-files";
import { shellWord } from "../../os/text";
import { watchedTools } from "../../policy/patterns";
import type { Settings } from "../../settings/settings";
import { configFile, inHome } from "../../state/home";
import { installedBinary, outdatedShims, readManifest } from "../../state/installation";
import { type Finding, reinstall } from "./finding";

const WRITABLE_BY_OTHERS = 0o022;
const OPEN_TO_OTHERS = 0o077;

export function checkShims(settings: Settings): Finding[] {
  const check = "shims";
  const place = withTilde(inHome("bin"));
  const linked = linkedTools();
  const problem = (level: Finding["level"], message: string): Finding => ({ check, level, message, fix: reinstall() });
  if (linked.length === 0) {
    const message = `tollgate is not set up: there are no shims in ${place}`;
    return [{ check, level: "broken", message, fix: "run `tollgate setup`" }];
  }
  if (!isProgram(installedBinary())) {
    return [
      problem("broken", `the shims cannot start, because ${withTilde(installedBinary())} is missing or not executable`),
    ];
  }
  const missing = toolsToLink(watchedTools(settings)).filter((tool) => !linked.includes(tool));
  const release = readManifest()?.release ?? "unknown";
  const outdated = release === version ? outdatedShims() : `the shims are version ${release}, but this is ${version}`;
  const problems = [
    // The warning about an outdated build ends in its own fix, which is given separately here.
    ...(outdated ? [problem("warning", outdated.replace(/: run `.*/s, ""))] : []),
    ...(missing.length > 0 ? [problem("warning", `there is no shim yet for ${missing.join(", ")}`)] : []),
  ];
  if (problems.length > 0) return problems;
  return [{ check, level: "ok", message: `${place} has shims of version ${version} for ${linked.join(", ")}` }];
}

export function checkPermissions(): Finding[] {
  const check = "permissions";
  const findings: Finding[] = [];
  const home = shellWord(inHome());
  // Nobody else gets past a private home, so the files in it may have any mode that lets others only read.
  for (const path of [inHome(), inHome("bin"), configFile(), inHome("audit.log")]) {
    const mode = attempt(() => statSync(path).mode) ?? 0;
    if (!has("file-modes") || !(mode & (path === inHome() ? OPEN_TO_OTHERS : WRITABLE_BY_OTHERS))) continue;
    const message = `${withTilde(path)} is open to other users (mode ${(mode & 0o777).toString(8)})`;
    findings.push({ check, level: "warning", message, fix: `run \`chmod go= ${shellWord(path)}\`` });
  }
  try {
    for (const path of [inHome(), inHome("audit.log")]) checkWritable(path, "watched commands are refused");
    if (attempt(() => statSync(inHome("audit.log")))?.isDirectory())
      throw new Fault(`${inHome("audit.log")} is a directory`);
  } catch (error) {
    findings.push({
      check,
      level: "broken",
      message: errorText(error),
      fix: `make sure that you own ${home} and may write to it and its files`,
    });
  }
  return findings.length > 0
    ? findings
    : [{ check, level: "ok", message: `${withTilde(inHome())} is private and writable` }];
}
