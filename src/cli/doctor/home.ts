/** The shims, the config and the permissions of the home. */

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
import { locateRule } from "../../policy/rules";
import type { Settings } from "../../settings/settings";
import { configFile, inHome } from "../../state/home";
import { installCommand, installedBinary, outdatedShims, readManifest } from "../../state/installation";
import { type Finding, REINSTALL } from "./finding";

const WRITABLE_BY_OTHERS = 0o022;
const OPEN_TO_OTHERS = 0o077;

export function checkShims(settings: Settings): Finding[] {
  const check = "shims";
  const place = withTilde(inHome("bin"));
  const linked = linkedTools();
  const problem = (level: Finding["level"], message: string): Finding => ({ check, level, message, fix: REINSTALL });
  if (linked.length === 0) return [problem("broken", `there are none in ${place}`)];
  if (!isProgram(installedBinary()))
    return [problem("broken", `they dangle: ${withTilde(installedBinary())} is missing or not executable`)];
  const missing = toolsToLink(watchedTools(settings)).filter((tool) => !linked.includes(tool));
  const release = readManifest()?.release ?? "unknown";
  const outdated = release === version ? outdatedShims() : `their version is ${release}, and this is ${version}`;
  const problems = [
    ...(missing.length > 0 ? [problem("warning", `missing for ${missing.join(", ")}`)] : []),
    ...(outdated ? [{ ...problem("warning", outdated), fix: `run \`${installCommand()}\`` }] : []),
  ];
  return problems.length > 0
    ? problems
    : [{ check, level: "ok", message: `${linked.join(", ")} in ${place} (${version})` }];
}

export function checkConfig(settings: Settings): Finding[] {
  const { config, fault, warnings, ignoredFiles, waitingWatchlists, idleRules } = settings;
  const check = "config";
  if (fault)
    return [{ check, level: "broken", message: fault, fix: "correct that; watched commands are refused until then" }];
  const file = withTilde(configFile());
  const silent = { message: "default_action is allow, so nobody is asked", fix: `set it to prompt in ${file}` };
  return [
    config.default_action === "allow" ? { check, level: "warning", ...silent } : { check, level: "ok", message: file },
    ...warnings.map((message): Finding => ({ check, level: "warning", message, fix: "edit that file" })),
    ...waitingWatchlists.map((each): Finding => {
      const message = `${withTilde(each)} has a watchlist that is not trusted yet`;
      return { check, level: "warning", message, fix: "run `tollgate trust`" };
    }),
    ...idleRules.map((rule): Finding => {
      const message = `${locateRule(rule)} names no pattern that is known here, so it matches nothing`;
      return { check, level: "warning", message, fix: "correct its name, or define the pattern under `watch`" };
    }),
    ...ignoredFiles.map((each): Finding => {
      const message = `${withTilde(each)} is not trusted, so what it allows is ignored`;
      return { check, level: "note", message, fix: "if you want it to count, run `tollgate trust`" };
    }),
  ];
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
      fix: `make ${home} and its files yours to write`,
    });
  }
  return findings.length > 0 ? findings : [{ check, level: "ok", message: "the home is private and writable" }];
}
