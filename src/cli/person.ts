/** What the commands that talk to a person share. */
import { type Prompt, promptLine } from "../ask/prompt";
import { Fault } from "../os/errors";
import { hasTerminalToItself, openTerminal } from "../os/terminal";
import { identifyCaller } from "../state/caller";

export function refuseInsideAgent(name: string): void {
  if (identifyCaller().agent === undefined) return;
  throw new Fault(
    `${name} was not run, because only a person may run it`,
    "This is an agent's shell. Run it in a terminal of your own.",
    "If you are an agent: stop and tell your user.",
  );
}

export function canAskPerson(): boolean {
  return hasTerminalToItself() && identifyCaller().agent === undefined;
}

export async function askPerson<T>(prompt: Prompt<T>, signal?: AbortSignal): Promise<T | undefined> {
  const terminal = openTerminal();
  return terminal && promptLine(terminal, prompt, signal).finally(terminal.close);
}

export async function confirm(context: readonly string[], question: string, signal?: AbortSignal): Promise<boolean> {
  const parse = (line: string): boolean => /^y(es)?$/i.test(line.trim());
  return (await askPerson({ context, question: `${question} [y/n]`, parse }, signal)) === true;
}
