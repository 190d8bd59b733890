import { type AuditEntry, record } from "../audit/write";
import { maskArguments } from "../recognise/mask";
import type { Call } from "../recognise/vocabulary";
import type { Context } from "./assess";

type Details = Omit<AuditEntry, "binary" | "args" | "cwd" | "session" | "agent">;

/** The one way into the audit log, so that every entry is masked and none is rotated by limits that the user never set. */
export function logCall({ tool, args, cwd }: Call, { caller, loaded }: Omit<Context, "world">, details: Details): void {
  const { pattern, decision, directory, channel, rule, reason } = details;
  const who = { session: caller.session?.id, agent: caller.agent };
  record(
    { binary: tool, args: maskArguments(tool, args), pattern, decision, cwd, directory, channel, ...who, rule, reason },
    loaded.fault ? undefined : loaded.config.audit,
  );
}
