import type { ArgsDef, ParsedArgs } from "citty";
import { Fault } from "../os/errors";

/** The command line is wrong, so tollgate exits with code 2. */
export class UsageError extends Fault {}

export const JSON_FLAG = { json: { type: "boolean", description: "Print JSON" } } as const;
export const DRY_RUN_FLAG = { "dry-run": { type: "boolean", description: "Only say what would change" } } as const;

export interface CliCommand<Args extends ArgsDef = ArgsDef> {
  description: string;
  examples: readonly string[];
  args?: Args;
  /** Left out of help and completions. */
  hidden?: boolean;
  /** Further words, which `run` gets untouched: another program's command line if `required`, else a list, which may follow the flag `after`. */
  rest?: { usage: string; required: boolean; after?: string };
  /** If it returns a number, that is the exit code. */
  run(args: ParsedArgs<Args>, rest: string[]): unknown;
}

/** Infers the types of `run`'s arguments from `args`. */
export function command<const Args extends ArgsDef>(definition: CliCommand<Args>): CliCommand {
  return definition as unknown as CliCommand;
}
