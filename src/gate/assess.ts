/** Gathers the facts about a command and gives them to the decision. It changes nothing, so `explain` and the hooks use it too. */
import { findApproval, type Request } from "../ask/requests";
import { errorText } from "../os/errors";
import { ACTIONS, actionOf, decide, type Verdict } from "../policy/decide";
import { matchesGlob } from "../policy/glob";
import { activePatterns } from "../policy/patterns";
import { applyRules, type Ruling } from "../policy/rules";
import { grammarFor } from "../recognise/tools/all-tools";
import type { Call, Operation, World } from "../recognise/vocabulary";
import { type LoadedConfig, type Settings, settingsFor } from "../settings/settings";
import type { Caller } from "../state/caller";
import { type Pass, passesOf } from "../state/passes";
import { type SessionState, sessionState } from "../state/sessions";
import { isOff } from "../state/switch";
import { approvalKey } from "./identity";

/** The pattern of a command that only the config could tell apart, when the config is unusable. */
const UNKNOWN_PATTERN = "unknown";

export interface Command {
  call: Call;
  operations: readonly Operation[];
}

export interface Context {
  world: World;
  loaded: LoadedConfig;
  caller: Caller;
}

export interface Assessment {
  /** The operation that fares worst; it speaks for the whole command. */
  operation: Operation;
  verdict: Verdict;
  settings: Settings;
  ruling?: Ruling;
  /** Why the verdict is `error`. */
  fault?: string;
  key: string;
  /** The late approval that would be used up. */
  approval?: Request;
  /** What this process and its ancestors were let through for. */
  passes: readonly Pass[];
}

/** A second push under an approved push is not what an approval further up meant, so the search stops there. */
function isIncluded(pattern: string, passes: readonly Pass[]): boolean {
  const includes = (pass: Pass): boolean => pass.includes.some((glob) => matchesGlob(glob, pattern));
  const nearest = passes.find((pass) => includes(pass) || pass.pattern === pattern);
  return nearest !== undefined && includes(nearest);
}

export function trySessionState(caller: Caller): SessionState & { fault?: string } {
  try {
    return sessionState(caller.session);
  } catch (error) {
    return { paused: false, grants: [], fault: errorText(error) };
  }
}

function watchedOperations({ call, operations }: Command, loaded: LoadedConfig): [Operation, Settings][] {
  if (loaded.fault && !grammarFor(call.tool)) {
    return [[operations[0] ?? { pattern: UNKNOWN_PATTERN, directory: call.cwd }, settingsFor(call.cwd, loaded)]];
  }
  return operations.flatMap((operation): [Operation, Settings][] => {
    const settings = settingsFor(operation.directory, loaded);
    const active = activePatterns(loaded.config.watch, settings.rules).some(({ id }) => id === operation.pattern);
    return active ? [[operation, settings]] : [];
  });
}

/** Undefined if nothing in the command is watched. */
export function assess(command: Command, { world, loaded, caller }: Context): Assessment | undefined {
  const watched = watchedOperations(command, loaded);
  if (watched.length === 0) return undefined;
  const state = trySessionState(caller);
  const passes = passesOf(caller.lineage);
  const key = approvalKey(command.call, command.operations, world);
  const approval = findApproval(key);

  const assessments = watched.map(([operation, settings]): Assessment => {
    const fault = settings.fault ?? state.fault;
    const { directories, rules, config } = settings;
    const ruling = fault ? undefined : applyRules(operation, directories, rules, config.default_action);
    const verdict = decide({
      off: isOff() || settings.offFile !== undefined,
      paused: state.paused,
      ruling,
      approved: approval !== undefined || isIncluded(operation.pattern, passes),
      granted: state.grants.includes(operation.pattern),
    });
    return { operation, verdict, settings, ruling, fault, key, approval, passes };
  });
  const strictness = ({ verdict }: Assessment): number => ACTIONS.indexOf(actionOf(verdict));
  return assessments.reduce((worst, each) => (strictness(each) > strictness(worst) ? each : worst));
}
