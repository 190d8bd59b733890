/** Which agents `install --agents` means, and what it says about their settings. */

import { DIALECTS, dialectFor } from "../agents/protocols/all-protocols";
import type { Dialect } from "../agents/protocols/protocol";
import { type HookAddition, hookCommand, isInstalled } from "../install/hooks/registration";
import { oneOf } from "../os/text";
import { UsageError } from "./command";
import { describeAddition } from "./edits";

const NAMES: string = oneOf(DIALECTS.map(({ name }) => name));

export function namedDialect(name: string): Dialect {
  const dialect = dialectFor(name);
  if (!dialect) throw new UsageError(`there is no hook for "${name}": choose ${NAMES}`);
  return dialect;
}

/** Those named, or with no name those that are installed. Undefined without `--agents`. */
export function chosenDialects(wanted: boolean | undefined, words: readonly string[]): Dialect[] | undefined {
  if (!wanted && words.length > 0) throw new UsageError(`install does not take "${words[0]}" without --agents`);
  if (!wanted) return undefined;
  const names = words.flatMap((word) => word.match(/[^,\s]+/g) ?? []);
  return names.length > 0 ? [...new Set(names.map(namedDialect))] : DIALECTS.filter(isInstalled);
}

export function describeHooks(additions: readonly HookAddition[], dryRun: boolean | undefined): string[] {
  if (additions.length === 0) return [`Found no agent to add a hook to. Name one after --agents: ${NAMES}.`];
  return additions.flatMap((addition) => {
    const { dialect } = addition;
    const command = hookCommand(dialect);
    const events = Object.keys(dialect.entries(command)).map((event) => `${event}: ${command}`);
    const next = dryRun ? [] : [dialect.activation ?? `Restart ${dialect.name} if it is running.`];
    return describeAddition(addition, [...events, ...next], dryRun);
  });
}
