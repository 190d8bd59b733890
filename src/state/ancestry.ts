/** Who is behind this process: whether an agent is, and which shell session it belongs to. Pure. */

import type { ProcessInfo } from "../os/processes";
import type { Agent } from "./known-agents";
import { AGENTS } from "./known-agents";

type Env = Readonly<Record<string, string | undefined>>;

/** Set by `tollgate run` to the id of its inbox. */
export const RUN_VARIABLE = "TOLLGATE_RUN";
export const MARKERS: readonly string[] = [RUN_VARIABLE, ...AGENTS.flatMap((agent) => agent.markers)];

const INTERPRETER = /(^|\/)(node|bun|deno|python[\d.]*|(ba|z|da)?sh)$/;

export interface Surroundings {
  env: Env;
  /** This process first. */
  lineage: readonly ProcessInfo[];
  /** The lineage reaches the machine's first process, not the top of a sandbox. */
  inView: boolean;
  /** The pids of this home's live `tollgate run` processes. */
  runs: readonly number[];
}

export interface Session {
  id: string;
  /** The process whose end is the session's end, if there is one. */
  leader?: { pid: number; started: string };
}

/** The agent that a command line belongs to, judged by its program or by the script that an interpreter runs. */
export function agentOfCommand(command: string): Agent | undefined {
  const [program = "", ...rest] = command.split(" ");
  const inline = rest[0] !== undefined && /^-\w*c$/.test(rest[0]);
  const script = INTERPRETER.test(program) && !inline ? rest.find((word) => !word.startsWith("-")) : undefined;
  return AGENTS.find((agent) => agent.program.test(script ?? program));
}

/** The name of the agent that this process runs under, if it does. */
export function recogniseAgent({ env, lineage, inView, runs }: Surroundings): string | undefined {
  const marked = AGENTS.find((agent) => agent.markers.some((marker) => env[marker]));
  const ancestors = lineage.slice(1);
  const underRun = ancestors.some((info) => runs.includes(info.pid));
  if (!marked && !env[RUN_VARIABLE] && !underRun) return undefined;
  const above = ancestors.map((info) => agentOfCommand(info.command)).find(Boolean);
  const leftOver = lineage[0]?.terminal && inView && !above && !underRun;
  return leftOver ? undefined : ((marked ?? above)?.name ?? "run");
}

/** How far up the lineage the terminals are made by `tollgate run` or by the agent. */
function personsSide({ env, lineage, runs }: Surroundings, insideAgent: boolean): number {
  if (!insideAgent) return 0;
  const agents = lineage.map((info, index) => (index > 0 ? agentOfCommand(info.command) : undefined));
  const outermost = lineage.findLastIndex(
    (info, index) => runs.includes(info.pid) || agents[index]?.markers.some((marker) => env[marker]),
  );
  return Math.max(outermost, agents.findIndex(Boolean), 0);
}

function ledBy(pid: number, started: string): Session {
  return { id: `${pid}@${started}`, leader: { pid, started } };
}

/** Undefined if the process table cannot be read: then nothing is inherited. */
export function recogniseSession(
  surroundings: Surroundings,
  insideAgent: boolean,
  lookUp: (pid: number) => ProcessInfo | undefined,
): Session | undefined {
  const { env, lineage } = surroundings;
  if (env.TOLLGATE_SESSION) return { id: `name:${env.TOLLGATE_SESSION}` };
  const [self] = lineage;
  if (!self) return undefined;

  // By session id and not by parent, so that a job whose parent has ended still belongs to its terminal.
  const leaders = lineage.slice(personsSide(surroundings, insideAgent)).map((info) => lookUp(info.session));
  const leader = leaders.find((info) => info?.terminal);
  if (leader) return ledBy(leader.pid, leader.started);

  const marker = AGENTS.flatMap((agent) => agent.sessionMarkers).find((name) => env[name]);
  if (marker) return { id: `agent:${env[marker]}` };
  // A leader may have ended, or be outside the container: then the session's oldest member in view stands for it.
  const own = lookUp(self.session) ?? lineage.findLast((info) => info.session === self.session);
  return own && ledBy(own.pid, own.started);
}
