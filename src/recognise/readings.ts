import type { Reading } from "./vocabulary";

/** Joins the readings of the parts of one command. It leaves empty lists out, so harmless parts come to `{}`. */
export function merge(readings: readonly Reading[]): Reading {
  const others = readings.map(({ operations, calls, scripts, batches, ...rest }) => rest);
  const operations = readings.flatMap((reading) => reading.operations ?? []);
  const calls = readings.flatMap((reading) => reading.calls ?? []);
  const scripts = readings.flatMap((reading) => reading.scripts ?? []);
  const batches = readings.flatMap((reading) => reading.batches ?? []);
  return {
    ...others.reduce((all, each) => Object.assign(all, each), {}),
    ...(operations.length > 0 && { operations }),
    ...(calls.length > 0 && { calls }),
    ...(scripts.length > 0 && { scripts }),
    ...(batches.length > 0 && { batches }),
  };
}
