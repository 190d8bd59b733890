import { attempt } from "./errors";

export interface Place {
  cwd?: string;
  env?: Readonly<Record<string, string | undefined>>;
}

export interface Output {
  status: number;
  stdout: string;
}

/** Runs a program for its output, with no input. Undefined if it did not start, was killed or ran out of time. */
export function capture(command: readonly string[], place: Place, timeoutMs: number): Output | undefined {
  const result = attempt(() =>
    Bun.spawnSync([...command], {
      cwd: place.cwd,
      env: place.env,
      stdio: ["ignore", "pipe", "ignore"],
      timeout: timeoutMs,
      killSignal: "SIGKILL",
    }),
  );
  if (!result || result.exitCode === null || result.exitedDueToTimeout) return undefined;
  return { status: result.exitCode, stdout: result.stdout.toString() };
}
