import { proveGit } from "../../install/proof";
import { withTilde } from "../../os/paths";
import { isProgram } from "../../os/quick-files";
import { world } from "../../shim/real-tool";
import { inHome } from "../../state/home";
import { inBin } from "../../state/installation";
import { type Finding, reinstall } from "./finding";

const OLDEST_GIT = "2.30";

/** An older git lacks options that the look at the remote needs, so every force and deletion would be asked about. */
function checkVersion(): Finding[] {
  const version = /\d+\.\d+\.\d+/.exec(world.git(["version"], { cwd: "/", env: process.env })?.stdout ?? "")?.[0];
  if (version === undefined || Bun.semver.satisfies(version, `>=${OLDEST_GIT}`)) return [];
  const message = `git ${version} is too old for tollgate to find lost work or to undo a push`;
  return [{ check: "git", level: "broken", message, fix: `install git ${OLDEST_GIT} or later` }];
}

/** Repeats the proof that `install` made, since git or the shims may have changed. */
function checkProof(): Finding[] {
  const check = "git";
  const proof = isProgram(inBin("git")) ? proveGit(inHome()) : undefined;
  if (!proof) return [];
  const fix = `${reinstall()}. If that fails, put another git first on PATH or run \`tollgate uninstall\``;
  if (proof.difference) return [{ check, level: "broken", message: proof.difference, fix }];
  return [{ check, level: "ok", message: `${withTilde(proof.git)} reads the same config with and without tollgate` }];
}

export function checkGit(): Finding[] {
  return [...checkVersion(), ...checkProof()];
}
