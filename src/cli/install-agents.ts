/** Which agents `install --agents` means, and what it says about their settings. */

import { PROTOCOLS, protocolFor } from "../agents/protocols/all-protocols";
import type { Protocol } from "../agents/protocols/protocol";
import { type HookAddition, hookCommand, isInstalled } from "../install/hooks/registration";
import { oneOf } from "../os/text";
import { UsageError } from "./command";
import { describeAddition } from "./edits";

const NAMES: string = oneOf(PROTOCOLS.map(({ name }) => name));

export function namedProtocol(name: string): Protocol {
  const protocol = protocolFor(name);
  if (!protocol) throw new UsageError(`there is no hook for "${name}": choose ${NAMES}`);
  return protocol;
}

/** Those named, or with no name those that are installed. Undefined without `--agents`. */
export function chosenProtocols(wanted: boolean | undefined, words: readonly string[]): Protocol[] | undefined {
  if (!wanted && words.length > 0) throw new UsageError(`install does not take "${words[0]}" without --agents`);
  if (!wanted) return undefined;
  const names = words.flatMap((word) => word.match(/[^,\s]+/g) ?? []);
  return names.length > 0 ? [...new Set(names.map(namedProtocol))] : PROTOCOLS.filter(isInstalled);
}

export function describeHooks(additions: readonly HookAddition[], dryRun: boolean | undefined): string[] {
  if (additions.length === 0) return [`Found no agent to add a hook to. Name one after --agents: ${NAMES}.`];
  return additions.flatMap((addition) => {
    const { protocol } = addition;
    const command = hookCommand(protocol);
    const { registration } = protocol;
    const places = typeof registration === "function" ? ["plugin"] : registration.handlers.map(({ event }) => event);
    const events = [...new Set(places)].map((place) => `${place}: ${command}`);
    const next = dryRun ? [] : [protocol.activation ?? `Restart ${protocol.name} if it is running.`];
    return describeAddition(addition, [...events, ...next], dryRun);
  });
}
