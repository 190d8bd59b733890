import { trySessionState } from "../../gate/assess";
import { withTilde } from "../../os/paths";
import type { Settings } from "../../settings/settings";
import type { Caller } from "../../state/caller";
import { isOff } from "../../state/switch";
import type { Finding } from "./finding";

export function checkSwitches({ offFile }: Settings, caller: Caller): Finding[] {
  const check = "gate";
  const { paused, fault } = trySessionState(caller);
  const causes: [unknown, string, string][] = [
    [process.env.TOLLGATE === "off", "TOLLGATE=off is in the environment", "run `unset TOLLGATE`"],
    [isOff(), "it is off in every session", "run `tollgate on`"],
    [offFile, `it is off here, by ${withTilde(offFile ?? "")}`, "delete that file, or run `tollgate untrust`"],
    [paused, "it is paused in this shell session", "run `tollgate resume`"],
  ];
  const findings = causes.flatMap(([holds, message, fix]): Finding[] =>
    holds ? [{ check, level: "unprotected", message, fix }] : [],
  );
  if (fault)
    findings.push({
      check,
      level: "broken",
      message: fault,
      fix: "correct that; watched commands are refused until then",
    });
  return findings.length > 0 ? findings : [{ check, level: "ok", message: "it is on" }];
}
