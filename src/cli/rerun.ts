/** Running a command that has stopped waiting. It goes through the gate again, which uses up the approval only if it still fits. */
import { delimiter, dirname } from "node:path";
import { claimApproval } from "../ask/answering";
import type { Request } from "../ask/requests";
import { EXIT } from "../gate/refusal";
import { IDENTITIES } from "../known-agents/all-agents";
import { programName } from "../os/paths";
import { isProgram } from "../os/quick-files";
import { runInForeground } from "../os/spawn";
import { matchesId } from "../policy/glob";
import { ADMIN_PATTERN } from "../policy/patterns";
import { tryConfig } from "../settings/config";
import { settingsFor } from "../settings/settings";
import { findRealTool } from "../shim/real-tool";
import { inHome } from "../state/home";

/** Undefined if it can be run. */
export function whyNotRunnable({ binary, args, masked, needsInput, real }: Request): string | undefined {
  if (needsInput) return "it reads from a pipe, and that input is not stored";
  if (masked) return "it has credentials, which are not stored";
  if (binary === "tollgate") return undefined;
  const isThere = real === undefined ? findRealTool(binary, args) !== undefined : isProgram(real);
  return isThere ? undefined : `${real ?? binary} is no program on this machine`;
}

/** The agent's PATH may have led to another program of that name than the person's does. */
function pathFor({ binary, args, real, program = binary }: Request): Record<string, string> {
  if (real === undefined || programName(program) !== program || findRealTool(binary, args) === real) return {};
  return { PATH: [inHome("bin"), dirname(real), process.env.PATH].join(delimiter) };
}

/**
 * Some patterns and rules apply only inside an agent. As the person's own, such a command might not meet the gate: it
 * would go wherever their variables point, and stay out of the log.
 */
function markerFor(request: Request): Record<string, string> {
  const { agent, cwd, operations = [] } = request;
  if (agent === undefined || request.pattern === ADMIN_PATTERN) return {};
  const { rules } = settingsFor(cwd, tryConfig());
  const isForAgents = ({ pattern, agent_only }: (typeof operations)[number]): boolean =>
    agent_only || rules.some((rule) => rule.agent !== undefined && matchesId(rule.pattern, pattern));
  if (!operations.some(isForAgents)) return {};
  const [marker = "AI_AGENT"] = IDENTITIES.find(({ name }) => name === agent)?.markers ?? [];
  return { [marker]: agent };
}

/** Gives whether it succeeded. */
export async function rerun(request: Request): Promise<boolean> {
  const { binary, args, program, cwd } = request;
  const [name, words] = program ? ["tollgate", ["exec", "--", program, ...args]] : [binary, args];
  const env = { ...process.env, ...pathFor(request), ...markerFor(request) };
  const code = await runInForeground([process.execPath, ...words], name, cwd, env);
  // Where tollgate is paused or off, the command ran without using the approval, which would allow a second run.
  if (!Object.values(EXIT).some((notRun) => notRun === code)) claimApproval(request.id);
  return code === 0;
}
