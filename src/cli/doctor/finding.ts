import { installCommand } from "../../state/installation";

export interface Finding {
  check: string;
  /** `unprotected` and `broken` make `doctor` fail. */
  level: "ok" | "note" | "warning" | "broken" | "unprotected";
  /** A sentence that can be understood without the name of the check, since `status` and `run` print it alone. */
  message: string;
  /** What to do about it, as an order: "run …". */
  fix?: string;
}

export function isProblem({ level }: Finding): boolean {
  return level !== "ok" && level !== "note";
}

export function reinstall(): string {
  return `run \`${installCommand()}\``;
}
