/** The command that comes to the gate, together with its operations. */
import { maskArguments } from "../recognise/mask";
import type { Call, Operation } from "../recognise/vocabulary";

/** The command as it was typed, which is what a person and the log are shown. */
export interface Label extends Pick<Call, "tool" | "args" | "cwd"> {
  /** What `tollgate exec` was given: a bare name, or a full path. */
  program?: string;
  /** The full path of the real program that would run. */
  real?: string;
  /** The recogniser's masking, which also knows the commands that the gate is not asked about now. */
  maskedArgs?(): string[];
}

export interface Intent {
  label: Label;
  operations: readonly Operation[];
}

/** The command with its secrets masked, including those that only the commands behind it are known to have. */
export function shownAs({ label: { tool, args, maskedArgs }, operations }: Intent): { binary: string; args: string[] } {
  return { binary: tool, args: maskedArgs?.() ?? maskArguments(tool, args, operations) };
}
