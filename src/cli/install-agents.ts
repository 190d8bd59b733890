/** Which agents `install --agents` means. */

import { PROTOCOLS, protocolFor } from "../agents/protocols/all-protocols";
import type { Protocol } from "../agents/protocols/protocol";
import { isInstalled } from "../install/hooks/registration";
import { oneOf } from "../os/text";
import { UsageError } from "./command";

export const AGENT_NAMES: string = oneOf(PROTOCOLS.map(({ name }) => name));

export function namedProtocol(name: string): Protocol {
  const protocol = protocolFor(name);
  if (!protocol) throw new UsageError(`there is no hook for "${name}"`, `Choose ${AGENT_NAMES}.`);
  return protocol;
}

/** The agents that are named, or all that are installed if none is. Undefined without `--agents`. */
export function chosenProtocols(wanted: boolean | undefined, words: readonly string[]): Protocol[] | undefined {
  if (!wanted && words.length > 0) throw new UsageError(`install does not take "${words[0]}" without --agents`);
  if (!wanted) return undefined;
  const names = words.flatMap((word) => word.match(/[^,\s]+/g) ?? []);
  return names.length > 0 ? [...new Set(names.map(namedProtocol))] : PROTOCOLS.filter(isInstalled);
}
