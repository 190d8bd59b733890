/** Which answers a question offers, and what each of them would store. */

import { type Choice, type Gives, KEYS, NO, type Offer, YES } from "../ask/answers";
import { withTilde } from "../os/paths";
import { listOf, printable } from "../os/text";
import { anywhereScope, exactScope, placeScope, restScope } from "../policy/grants";
import { protectedTargets } from "../policy/permissions";
import { allowingRule, rulesToRemember } from "../policy/remember";
import { isRepositoryPattern } from "../policy/targets";
import { commandsOf, commandsOn } from "../policy/wording";
import { shortName } from "../recognise/tools/git/refs";
import { isPush, type Operation } from "../recognise/vocabulary";
import { maskText } from "../secrets/mask";
import type { Caller } from "../state/caller";
import type { Scope } from "../state/permissions";
import { type RunningScript, scriptAbove, scriptName } from "../state/task-runner";
import type { Assessment, Judged } from "./assess";

/** The script that the command is a step of, or that the command itself is about to run. */
export function scriptOf({ label }: Assessment, caller: Caller): RunningScript | undefined {
  const [self] = caller.lineage;
  // `real` is set only in a shim, whose process goes on to be the script's.
  const name = label.real === undefined ? undefined : scriptName([label.tool, ...label.args]);
  const isOwnScript = self && name && !/ (un)?publish$/.test(name);
  return scriptAbove(caller) ?? (isOwnScript ? { name, pid: self.pid, started: self.started } : undefined);
}

function distinctList(items: readonly string[]): string {
  return listOf([...new Set(items)]);
}

/** `vat on origin`, `force pushes to vat on origin`, `merges on origin`, `kubectl writes on staging` */
function placeInWords(operation: Operation, scope: Scope): string {
  const { refs, targets = [], repository } = scope;
  const branches = refs && listOf(refs.map(shortName));
  // Only for a plain push does the branch alone say what would be allowed. "Unless those do harm" needs a noun.
  const what =
    branches && scope.pattern === "git-push" && !operation.harms?.length ? branches : commandsOn(scope, branches);
  const target = targets.length > 0 && (operation.remote?.name ?? listOf(targets.map(withTilde)));
  return [what, target && `on ${target}`, repository && "in this repository"].filter(Boolean).join(" ");
}

/** Gives one item for each operation, or nothing if any of them has none. */
function forAll<T>(asked: readonly Judged[], item: (judged: Judged) => T | undefined): T[] | undefined {
  const items = asked.map(item);
  return items.every((each) => each !== undefined) ? items : undefined;
}

function givesFor({ all }: Assessment, asked: readonly Judged[], { session }: Caller, script?: RunningScript): Gives {
  const once = all.map(exactScope);
  // A remembered yes would allow other force pushes, and the next undo would still be asked about.
  if (asked.some(({ operation }) => isPush(operation) && operation.isUndo)) return { once };
  const rules = forAll(asked, ({ operation, state }) => {
    const remembered = rulesToRemember(operation, state.policy, state.config.watch);
    return "rules" in remembered ? remembered.rules : undefined;
  });
  // An `a` would be pointless for an operation that a `prompt` rule asks about every time.
  const anywhere = asked.filter(({ ruling }) => !ruling?.insists).map(anywhereScope);
  return {
    once,
    rest: script && { pid: script.pid, started: script.started, scopes: [restScope(all)] },
    here: session && forAll(asked, ({ operation }) => placeScope(operation)),
    session: session && anywhere.length > 0 ? anywhere : undefined,
    always: rules?.flat(),
  };
}

/** Whether the person has given all these scopes before, so that giving them again would change nothing. */
function areHeld(scopes: readonly Scope[], { all, above }: Assessment): boolean {
  const held = [...all.flatMap(({ state }) => state.grants), ...above.flatMap((permission) => permission.scopes)];
  return scopes.every(({ shown = [], ...scope }) =>
    held.some(
      ({ shown: seen = [], ...old }) => Bun.deepEquals(old, scope) && shown.every((place) => seen.includes(place)),
    ),
  );
}

/** Where an `a` would hold. */
function reachInWords(asked: readonly Judged[]): string {
  if (asked.every(({ operation }) => isRepositoryPattern(operation.pattern))) return "in any repository";
  if (asked.every(({ operation }) => !operation.target?.name)) return "anywhere";
  const shown = distinctList(asked.flatMap(protectedTargets).map(withTilde));
  return `on ${shown ? `${shown} and ` : ""}any unprotected target`;
}

/** Beside a warning, a key would seem to allow that harm from now on, unless it says otherwise. */
function limitInWords(asked: readonly Judged[]): string {
  const harmful = asked.filter(({ operation }) => operation.harms?.length);
  if (harmful.length === 0) return "";
  // Any deletion sounds like harm, so this says which deletions are meant.
  const wipesTable = ({ operation: { pattern, harms } }: Judged): boolean =>
    pattern === "db-delete" && harms?.every(({ kind }) => kind === "destroys") === true;
  return harmful.every(wipesTable) ? "unless those drop or empty a table" : "unless those do harm";
}

export function offersFor(
  assessment: Assessment,
  caller: Caller,
  script?: RunningScript,
): { offers: Offer[]; gives: Gives } {
  const asked = assessment.all.filter(({ verdict }) => verdict === "ask");
  const gives = givesFor(assessment, asked, caller, script);
  const isNew = (scopes: readonly Scope[] | undefined): boolean => scopes !== undefined && !areHeld(scopes, assessment);
  // What is asked only because of its harm is allowed here already, so there is no place left to remember.
  const isNewPlace = asked.some(({ operation, state }) => !allowingRule(operation, state.policy));
  const place = distinctList(
    asked.flatMap(({ operation }) => {
      const scope = placeScope(operation);
      return scope ? [placeInWords(operation, scope)] : [];
    }),
  );
  const commands = distinctList(gives.session?.map(commandsOf) ?? []);
  const limit = limitInWords(asked);
  // A key that leaves harm out could be taken not to run this command either.
  const lasting = (what: string, when: string): string =>
    limit ? `run this one, and allow later ${what}, ${when}, ${limit}` : `${what}, ${when}`;
  const anywhere = lasting(limit ? commands : `all ${commands}`, `${reachInWords(asked)}, this session`);
  const rest = `the rest of ${script?.name}`;
  const phrases: [Choice, string | false | undefined][] = [
    [
      "rest",
      isNew(gives.rest?.scopes) && (limit ? `run this one, and allow ${rest}, except steps that do harm` : rest),
    ],
    ["here", isNew(gives.here) && isNewPlace && lasting(place, "this session")],
    ["always", gives.always && isNewPlace && lasting(place, "for good")],
    ["session", isNew(gives.session) && anywhere],
  ];
  const further = phrases.flatMap(([choice, covers]) =>
    covers ? [{ choice, key: KEYS[choice], covers: printable(maskText(covers)) }] : [],
  );
  return { offers: [YES, ...further, NO], gives };
}
