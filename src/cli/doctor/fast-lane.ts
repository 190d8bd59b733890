import { carriesLauncher } from "../../install/launcher";
import { launcherFault } from "../../install/proof";
import { hasDanglingShims } from "../../install/shims";
import { has } from "../../os/abilities";
import { withTilde } from "../../os/paths";
import { isPresent, isProgram } from "../../os/quick-files";
import { isNamedInConfig } from "../../shim/listed";
import { hasFastLane, launcherFile } from "../../state/home";
import { installedBinary } from "../../state/installation";
import { type Finding, REINSTALL } from "./finding";

const check = "fast lane";

function slower(why: string, fix?: string): Finding {
  return { check, level: "note", message: `${why}, so each command takes a few milliseconds more`, fix };
}

function whyThereIsNone(): Finding {
  if (!has("symlinks")) return slower("only Linux and macOS have one");
  if (!carriesLauncher())
    return slower(
      "this build was made without a C compiler",
      "install a release file, or build again with `cc` on PATH",
    );
  const fault = launcherFault();
  if (fault === undefined) return slower("the shims do not use the launcher", REINSTALL);
  return slower(`the launcher does not work on this machine (${fault}). The shims link to tollgate itself`);
}

export function checkFastLane(): Finding[] {
  if (!isPresent(installedBinary())) return [];
  if (isProgram(installedBinary()) && hasDanglingShims()) {
    const message = `${withTilde(launcherFile())} is missing or not executable, so commands skip the shims`;
    return [{ check, level: "broken", message, fix: REINSTALL }];
  }
  if (!hasFastLane()) return [whyThereIsNone()];
  if (isNamedInConfig("git")) return [slower("a watchlist names git, or the config is very long")];
  return [{ check, level: "ok", message: "git's commands that cannot push start at once" }];
}
