import { has } from "../../os/abilities";
import { hasPrelude } from "../../os/prelude";
import { isPresent } from "../../os/quick-files";
import { isNamedInConfig } from "../../shim/listed";
import { installedBinary } from "../../state/installation";
import type { Finding } from "./finding";

export function checkFastLane(): Finding[] {
  const check = "fast lane";
  if (!isPresent(installedBinary())) return [];
  const note = (why: string, fix?: string): Finding[] => [
    { check, level: "note", message: `${why}, so each git command takes a few milliseconds more`, fix },
  ];
  if (!has("prelude")) return note("only Linux has one");
  if (!hasPrelude(installedBinary()))
    return note("this build was made without a C compiler", "install a release file, or build again with `cc` on PATH");
  if (isNamedInConfig("git")) return note("a watchlist names git, or the config is very long");
  return [{ check, level: "ok", message: "git's own commands that cannot push start at once" }];
}
