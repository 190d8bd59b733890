export interface Finding {
  check: string;
  /** `unprotected` and `broken` make `doctor` fail. */
  level: "ok" | "note" | "warning" | "broken" | "unprotected";
  message: string;
  fix?: string;
}

export const REINSTALL = "run `tollgate install`";
