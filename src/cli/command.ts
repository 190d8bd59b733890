import { type ArgsDef, type CommandDef, defineCommand, type ParsedArgs } from "citty";
import { Fault } from "../os/errors";

/** Exit code 2. */
export class UsageError extends Fault {}

export const JSON_FLAG = { json: { type: "boolean", description: "Print JSON" } } as const;
export const DRY_RUN_FLAG = { "dry-run": { type: "boolean", description: "Only say what would change" } } as const;

interface Spec<Args extends ArgsDef> {
  description: string;
  examples: readonly string[];
  args?: Args;
  /** Left out of help and completions. */
  hidden?: boolean;
  /** Further words, which `run` gets untouched: another program's command line if `required`, else a list, which may follow the flag `after`. */
  rest?: { usage: string; required: boolean; after?: string };
  /** May give the exit code. */
  run(args: ParsedArgs<Args>, rest: string[]): unknown;
}

export interface CliCommand extends Omit<Spec<ArgsDef>, "run"> {
  definition: CommandDef;
}

export function command<const Args extends ArgsDef>({ run, ...spec }: Spec<Args>): CliCommand {
  const definition = defineCommand({ args: spec.args, run: ({ args, data }) => run(args, data) });
  return { ...spec, definition: definition as CommandDef };
}
