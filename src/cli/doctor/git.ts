import { proveGit } from "../../install/proof";
import { withTilde } from "../../os/paths";
import { isProgram } from "../../os/quick-files";
import { inHome } from "../../state/home";
import { inBin } from "../../state/installation";
import { type Finding, reinstall } from "./finding";

/** Repeats the proof that `install` made, since git or the shims may have changed. */
export function checkGit(): Finding[] {
  const check = "git";
  const proof = isProgram(inBin("git")) ? proveGit(inHome()) : undefined;
  if (!proof) return [];
  const fix = `${reinstall()}. If that fails, put another git first on PATH or run \`tollgate uninstall\``;
  if (proof.difference) return [{ check, level: "broken", message: proof.difference, fix }];
  return [{ check, level: "ok", message: `${withTilde(proof.git)} reads the same config with and without tollgate` }];
}
