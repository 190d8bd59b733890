import { attempt } from "./errors";
import { keepingExitStatus } from "./exec";

export interface Place {
  cwd?: string;
  env?: Readonly<Record<string, string | undefined>>;
}

interface Input {
  input?: string | Uint8Array;
}

function stdinOf({ input }: Input): Buffer | "ignore" {
  return input ? Buffer.from(input) : "ignore";
}

export interface Output {
  status: number;
  stdout: string;
  /** Present if it was asked for. */
  stderr?: string;
}

/** Runs a program for its output. Undefined if it did not start, was killed or ran out of time. */
export function capture(
  command: readonly string[],
  place: Place & Input & { wantsErrors?: boolean },
  timeoutMs: number,
): Output | undefined {
  const run = () =>
    Bun.spawnSync([...command], {
      cwd: place.cwd,
      env: place.env,
      stdio: [stdinOf(place), "pipe", place.wantsErrors ? "pipe" : "ignore"],
      timeout: timeoutMs,
      killSignal: "SIGKILL",
    });
  const result = attempt(() => keepingExitStatus(run));
  if (!result || result.exitCode === null || result.exitedDueToTimeout) return undefined;
  return { status: result.exitCode, stdout: result.stdout.toString(), stderr: result.stderr?.toString() };
}

/**
 * A program's output, if it succeeds within the limits. It has no terminal to prompt on, and whatever it has started
 * is ended with it when a limit is passed.
 */
export async function captureDetached(
  command: readonly string[],
  { cwd, env, input }: Place & Input,
  { ms, bytes = Number.POSITIVE_INFINITY }: { ms: number; bytes?: number },
): Promise<Buffer | undefined> {
  const child = attempt(() =>
    Bun.spawn([...command], { cwd, env, stdio: [stdinOf({ input }), "pipe", "ignore"], detached: true }),
  );
  if (!child) return undefined;
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(late.resolve, Math.max(ms, 0));
  const read = async (): Promise<Buffer | undefined> => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of child.stdout) {
      size += chunk.length;
      if (size > bytes) return undefined;
      chunks.push(chunk);
    }
    return (await child.exited) === 0 ? Buffer.concat(chunks) : undefined;
  };
  const output = await Promise.race([read(), late.promise]);
  clearTimeout(timer);
  // SIGTERM, so that git removes its locks and half-written packs.
  if (!output) attempt(() => process.kill(-child.pid, "SIGTERM"));
  return output;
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
export function launch(command: readonly string[], input: string, env?: Place["env"]): void {
  Bun.spawn([...command], { env, stdio: [Buffer.from(input), "ignore", "ignore"], detached: true }).unref();
}

/** Runs a program under another name on this process's own stdio, and gives its exit code. */
export function runInForeground(
  command: readonly string[],
  argv0: string,
  cwd: string,
  env?: Place["env"],
): Promise<number> {
  return Bun.spawn([...command], { argv0, cwd, env, stdio: ["inherit", "inherit", "inherit"] }).exited;
}
