/** Turns an error in the gate into a refusal. The usual cause is an agent's sandbox, in which the home is read-only. */
import { rmSync, writeFileSync } from "node:fs";
import { errorCode, errorText, Fault } from "../os/errors";
import { withTilde } from "../os/paths";
import type { Caller } from "../state/caller";
import { inHome } from "../state/home";
import { type Refusal, refusedByFault } from "./refusal";

/** A read-only mount gives EROFS, the sandbox of macOS gives EPERM, and Landlock gives EACCES. */
const SANDBOX_ERRORS: readonly string[] = ["EROFS", "EPERM", "EACCES"];

/** It tries a real write, because `access` does not know of every sandbox. */
function errorOnWritingToHome(): string | undefined {
  const file = inHome(`.write-test.${process.pid}`);
  try {
    writeFileSync(file, "");
    rmSync(file);
    return undefined;
  } catch (error) {
    return errorCode(error);
  }
}

export function refusedByError(error: unknown, { agent }: Caller): Refusal {
  const refusal = error instanceof Fault ? refusedByFault(...error.lines) : refusedByFault(errorText(error));
  const code = errorOnWritingToHome() ?? "";
  if (code !== "EROFS" && (agent === undefined || !SANDBOX_ERRORS.includes(code))) return refusal;
  return {
    code: refusal.code,
    why: `tollgate has to record it in ${withTilde(inHome())}, which is read-only in this sandbox`,
    advice: "Run the same command outside the sandbox.",
    toAgent:
      "issue it again and request permission to run it outside the sandbox, in the way that your shell tool offers.\n" +
      "If you cannot request that, stop and tell your user.",
  };
}
