import type { Ruling } from "./rules";

export const DECISIONS = [
  "allowed-off",
  "allowed-paused",
  "allowed-once",
  "allowed-session",
  "allowed-rule",
  "denied",
  "denied-rule",
  "denied-hook",
  "unanswered",
  "error",
] as const;

export type Decision = (typeof DECISIONS)[number];

export interface Facts {
  /** `tollgate off`, or a trusted `.tollgate-off`. */
  off: boolean;
  paused: boolean;
  /** Absent when config or state is unusable. */
  ruling?: Ruling;
  /** A person approved exactly this command, or a running ancestor that includes it. */
  approved: boolean;
  /** An `a` or a `b` of this shell session covers it. */
  granted: boolean;
}

/** `pass` is not watched at all, and `ask` leaves the decision to a person. */
export type Verdict = Decision | "pass" | "ask";

/** The decision table: the first line that applies wins. */
export function decide({ off, paused, ruling, approved, granted }: Facts): Verdict {
  if (ruling?.action === "ignore") return "pass";
  if (off) return "allowed-off";
  if (paused) return "allowed-paused";
  if (!ruling) return "error";
  if (ruling.rule?.action === "deny") return "denied-rule";
  if (approved) return "allowed-once";
  if (granted && ruling.action !== "deny") return "allowed-session";
  if (ruling.action === "prompt") return "ask";
  return ruling.action === "allow" ? "allowed-rule" : "denied-rule";
}

/** From the mildest to the strictest. */
export const ACTIONS = ["pass", "allow", "prompt", "deny"] as const;

export function actionOf(verdict: Verdict): (typeof ACTIONS)[number] {
  if (verdict === "pass") return "pass";
  if (verdict === "ask") return "prompt";
  return verdict.startsWith("allowed") ? "allow" : "deny";
}
