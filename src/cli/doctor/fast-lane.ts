import { carriesLauncher } from "../../install/launcher";
import { launcherFault } from "../../install/proof";
import { hasDanglingShims } from "../../install/shims";
import { has } from "../../os/abilities";
import { withTilde } from "../../os/paths";
import { isPresent, isProgram } from "../../os/quick-files";
import { isNamedInConfig } from "../../shim/listed";
import { hasFastLane, launcherFile } from "../../state/home";
import { installedBinary } from "../../state/installation";
import { type Finding, reinstall } from "./finding";

const check = "fast lane";

function slower(why: string, fix?: string): Finding {
  return { check, level: "note", message: `${why}, so each command takes a few milliseconds more`, fix };
}

function whyThereIsNone(): Finding {
  if (!has("symlinks")) return slower("the fast way to start unwatched commands exists only on Linux and macOS");
  if (!carriesLauncher())
    return slower(
      "this build was made without a C compiler",
      "install a release file, or build again with `cc` on PATH",
    );
  const fault = launcherFault();
  if (fault === undefined)
    return slower("the shims were made without the small program that starts unwatched commands", reinstall());
  return slower(`the small program that starts unwatched commands does not work on this machine (${fault})`);
}

export function checkFastLane(): Finding[] {
  if (!isPresent(installedBinary())) return [];
  if (isProgram(installedBinary()) && hasDanglingShims()) {
    const message = `${withTilde(launcherFile())} is missing or not executable, so commands skip the shims`;
    return [{ check, level: "broken", message, fix: reinstall() }];
  }
  if (!hasFastLane()) return [whyThereIsNone()];
  if (isNamedInConfig("git")) return [slower("your config has a `watch` entry for git, or is very long")];
  return [{ check, level: "ok", message: "commands like `git status` start without delay" }];
}
