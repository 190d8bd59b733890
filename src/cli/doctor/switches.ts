import type { GateState } from "../../settings/gate-state";
import type { Finding } from "./finding";

export function checkSwitches({ switches }: GateState): Finding[] {
  const check = "gate";
  if (switches.length === 0) return [{ check, level: "ok", message: "tollgate is on" }];
  return switches.map(({ cause, fix }) => ({
    check,
    level: "unprotected",
    message: `${cause}, so nothing will be asked`,
    fix,
  }));
}
