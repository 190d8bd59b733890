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

/** Runs a program beside this one, away from its terminal, and ends it when `signal` aborts. Undefined if it fails to start. */
export async function runAside(
  command: readonly string[],
  place: Place & { endWith?: NodeJS.Signals },
  signal: AbortSignal,
): Promise<(Output & { stderr: string }) | undefined> {
  const child = attempt(() =>
    Bun.spawn([...command], {
      cwd: place.cwd,
      env: place.env,
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
      signal,
      killSignal: place.endWith ?? "SIGTERM",
    }),
  );
  if (!child) return undefined;
  const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
  return { status, stdout, stderr };
}

/** Starts a program that may outlive this one, with `input` on its stdin and its output ignored. */
export function launch(command: readonly string[], input: string): void {
  Bun.spawn([...command], { stdio: [Buffer.from(input), "ignore", "ignore"], detached: true }).unref();
}

/** Runs a program under another name on this process's own stdio, and gives its exit code. */
export function runInForeground(command: readonly string[], argv0: string, cwd: string): Promise<number> {
  return Bun.spawn([...command], { argv0, cwd, stdio: ["inherit", "inherit", "inherit"] }).exited;
}
