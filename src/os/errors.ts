/** A fault whose message is meant for the user as it stands: it names the cause and, where there is one, the fix. */
export class Fault extends Error {
  /** What happened, and then the advice. The CLI prints each on a line of its own. */
  readonly lines: readonly [string, ...string[]];

  /** Each piece of `advice` is a whole sentence that says why, or what to do. */
  constructor(message: string, ...advice: string[]) {
    super(advice.length > 0 ? `${message}. ${advice.join(" ")}` : message);
    this.lines = [message, ...advice];
  }
}

export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

const FIXES: Readonly<Record<string, string>> = {
  EROFS: "it is read-only here, as in a sandbox, so run the command outside",
  EACCES: "check its owner and permissions",
  EPERM: "check its owner and permissions, or run the command outside the sandbox",
  ENOSPC: "the disk is full, so free some disk space",
  EFBIG: "raise the limit on the size of files (`ulimit -f`)",
  EDQUOT: "free some disk space within your quota",
  EEXIST: "a file stands where a directory belongs, so move it away",
  ENOTDIR: "a file stands where a directory belongs, so move it away",
};

/** Gives an error's text for the user. A system error about a file is reworded to name the file, the cause and the fix. */
export function errorText(error: unknown): string {
  const { code = "", path } = (error ?? {}) as NodeJS.ErrnoException;
  if (path && FIXES[code]) return `${path} cannot be used (${code}): ${FIXES[code]}`;
  return error instanceof Error ? error.message : String(error);
}

/**
 * Gives undefined if `action` throws. Use it for a look-up whose failure means "not known", or for tidying up. Where the
 * user would want to hear of a failure, let it throw, or use `warnOnFailure`.
 */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
