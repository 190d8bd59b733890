import { isIgnored } from "./exec";

const NUMBERS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 } as const;

export type EndingSignal = keyof typeof NUMBERS;

/** Calls `handler` in place of dying, until the function returned is called. A signal that is ignored stays ignored. */
export function onEndingSignal(handler: (signal: EndingSignal) => void): () => void {
  const caught = (Object.keys(NUMBERS) as EndingSignal[]).filter((signal) => !isIgnored(NUMBERS[signal]));
  for (const signal of caught) process.on(signal, handler);
  return () => {
    for (const signal of caught) process.off(signal, handler);
  };
}
