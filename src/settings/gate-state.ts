/** Whether the gate is on for a directory and a caller, and if not, why. */

import { errorText } from "../os/errors";
import { withTilde, workingDirectory } from "../os/paths";
import { isPresent } from "../os/quick-files";
import type { Policy } from "../policy/rules";
import { type Caller, identifyCaller } from "../state/caller";
import { configFile } from "../state/home";
import { type SessionState, sessionState } from "../state/sessions";
import { isOffByVariable, offFile } from "../state/switch";
import { tryConfig } from "./config";
import { type Settings, settingsFor } from "./settings";

interface Switch {
  /** "tollgate is off in every session" */
  cause: string;
  fix: string;
}

export interface GateState extends Settings, SessionState {
  off: boolean;
  /** Every switch that keeps the gate from asking, including a pause. */
  switches: Switch[];
  policy: Policy;
}

function trySessionState({ session }: Caller): SessionState & { fault?: string } {
  try {
    return sessionState(session);
  } catch (error) {
    return { paused: false, grants: [], fault: errorText(error) };
  }
}

export function policyOf(settings: Settings, insideAgent: boolean): Policy {
  const { directories, rules, config } = settings;
  const preset = config.preset && { file: configFile(), protected: settings.protected };
  return { directories, insideAgent, rules, defaultAction: config.default_action, preset };
}

export function gateState(
  caller: Caller = identifyCaller(),
  settings: Settings = settingsFor(workingDirectory(), tryConfig()),
): GateState {
  const { paused, grants, fault } = trySessionState(caller);
  const when = (holds: unknown, how: string, fix: string): Switch[] =>
    holds ? [{ cause: `tollgate is ${how}`, fix }] : [];
  const trusted = withTilde(settings.offFile ?? "");
  const off = [
    ...when(isOffByVariable(), "off, by TOLLGATE=off in the environment", "run `unset TOLLGATE`"),
    ...when(isPresent(offFile()), "off in every session", "run `tollgate on`"),
    ...when(trusted, `off here, by the trusted ${trusted}`, "delete that file, or run `tollgate untrust`"),
  ];
  const switches = [...off, ...when(paused, "paused in this shell session", "run `tollgate resume`")];
  const policy = policyOf(settings, caller.agent !== undefined);
  return { ...settings, fault: settings.fault ?? fault, paused, grants, off: off.length > 0, switches, policy };
}
