import { bind } from "./libc";

const c = bind({ sigaction: { args: ["i32", "ptr", "ptr"], returns: "i32" } });

const NUMBERS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 } as const;
const SIG_IGN = 1n;

export type EndingSignal = keyof typeof NUMBERS;

/** Calls `handler` in place of dying, until the function returned is called. A signal that is ignored stays ignored. */
export function onEndingSignal(handler: (signal: EndingSignal) => void): () => void {
  const caught = (Object.keys(NUMBERS) as EndingSignal[]).filter((signal) => {
    const action = new BigUint64Array(32);
    c.sigaction(NUMBERS[signal], null, action);
    return action[0] !== SIG_IGN;
  });
  for (const signal of caught) process.on(signal, handler);
  return () => {
    for (const signal of caught) process.off(signal, handler);
  };
}
