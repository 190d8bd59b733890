/** A fault whose message is meant for the user as it stands: it names the cause and, where there is one, the fix. */
export class Fault extends Error {}

export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For look-ups where any failure means "not known". */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
