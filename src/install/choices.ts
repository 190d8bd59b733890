/** What was chosen in `tollgate setup` and has no place in the config. */
import * as v from "valibot";
import { AGENTS } from "../known-agents/all-agents";
import { remove } from "../os/files";
import { warnOnFailure } from "../os/output";
import { inHome } from "../state/home";
import { readRecord, writeRecord } from "../state/records";

const IN_A_TERMINAL = AGENTS.filter(({ isEditor }) => !isEditor).map(({ name }) => name);

const ChoicesSchema = v.object({
  version: v.literal(1),
  /** The agents that start under `tollgate run` when their name is typed. */
  underRun: v.array(v.picklist(IN_A_TERMINAL)),
  /**
   * The person declined to start agents that way. An empty `underRun` alone may only mean that no agent was installed.
   */
  declinedRun: v.boolean(),
});

export type Choices = Omit<v.InferOutput<typeof ChoicesSchema>, "version">;

function choicesFile(): string {
  return inHome("setup.json");
}

/** Undefined until `setup` has run. */
export function readChoices(): Choices | undefined {
  return warnOnFailure("the choices made in `tollgate setup` are ignored", () =>
    readRecord(ChoicesSchema, choicesFile()),
  );
}

export function writeChoices(choices: Choices): void {
  writeRecord(choicesFile(), { version: 1, ...choices });
}

export function removeChoices(): void {
  remove(choicesFile());
}

/** The agents on PATH that `tollgate run` can start. */
export function terminalAgents(): string[] {
  return IN_A_TERMINAL.filter((name) => Bun.which(name));
}
