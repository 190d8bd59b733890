/** Which agents `install --agents` means, and what it and `uninstall` say about their settings. */
import type { Dialect } from "../hooks/dialects/dialect";
import { DIALECTS, dialectFor } from "../hooks/dialects/table";
import { type HookAddition, hookCommand, isInstalled } from "../hooks/registration";
import type { Edit } from "../os/dotfiles";
import { withTilde } from "../os/paths";
import { oneOf } from "../os/text";
import { UsageError } from "./command";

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
  return additions.flatMap(({ dialect, file, before, after }) => {
    if (after === before) return [`Already in ${withTilde(file)}`];
    const verb = before === undefined ? ["Created", "Would create"] : ["Wrote to", "Would write to"];
    const command = hookCommand(dialect);
    return [
      `${verb[dryRun ? 1 : 0]} ${withTilde(file)}:`,
      ...Object.keys(dialect.entries(command)).map((event) => `  ${event}: ${command}`),
      ...(dryRun ? [] : [`  ${dialect.activation ?? `Restart ${dialect.name} if it is running.`}`]),
    ];
  });
}

export function describeHookRemoval(edits: readonly Edit[]): string[] {
  return edits.map(({ file, after }) => `Removed ${after === undefined ? "" : "the hook from "}${withTilde(file)}.`);
}
