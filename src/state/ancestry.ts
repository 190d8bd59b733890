/** Who is behind this process: whether an agent is, and which shell session it belongs to. */

import type { Identity } from "../known-agents/agent";
import { IDENTITIES } from "../known-agents/all-agents";
import { splitPath } from "../os/command-line";
import type { ProcessInfo } from "../os/processes";

type Env = Readonly<Record<string, string | undefined>>;

/** Set by `tollgate run` to the id of its inbox. */
export const RUN_VARIABLE = "TOLLGATE_RUN";
export const MARKERS: readonly string[] = [RUN_VARIABLE, ...IDENTITIES.flatMap((agent) => agent.markers)];

const INTERPRETER = /(^|\/)(node|bun|deno|python[\d.]*|(ba|z|da)?sh)$/i;
/** What adopts a process whose parent has ended, beside the first process: a user's systemd, and WSL's init. */
const ADOPTER = /^\S*\/(systemd|init)( |$)/;
const MULTIPLEXER = /^(\S*\/)?(tmux|screen|zellij)\b/i;

export interface ProcessContext {
  env: Env;
  /** This process first. */
  lineage: readonly ProcessInfo[];
  startingVariables(pid: number): (name: string) => string | undefined;
  /** The pids of this home's live `tollgate run` processes. */
  runs: readonly number[];
}

export interface Session {
  id: string;
  /** The process whose end is the session's end, if there is one. */
  leader?: { pid: number; started: string };
}

/** The agent that a command line belongs to, judged by its program or by the script that an interpreter runs. */
export function agentOfCommand(command: string): Identity | undefined {
  const [program, rest] = splitPath(command.split(" "));
  const inline = rest[0] !== undefined && /^-\w*c$/.test(rest[0]);
  const start = INTERPRETER.test(program) && !inline ? rest.findIndex((word) => !word.startsWith("-")) : -1;
  const [own] = start < 0 ? [program] : splitPath(rest.slice(start));
  return IDENTITIES.find((agent) => agent.program.test(own));
}

/** Whether a person has the terminal of `self`, given `first`, the outermost process that has a marker, and its parent. */
function isPersons(self: ProcessInfo, first: ProcessInfo, giver: ProcessInfo, maker: ProcessInfo | undefined): boolean {
  // A person's shell puts each command in a process group of its own; a program or a script does not.
  const underShell = self.group !== self.session;
  const giverIsGone = giver.pid === 1 || ADOPTER.test(giver.command);
  // The terminal was made by a process with the marker: by the agent, or by an editor or tmux that it once started.
  if (first.session !== self.session) return giverIsGone && (underShell || MULTIPLEXER.test(maker?.command ?? ""));
  return giverIsGone || (giver.session === self.session ? first.group !== giver.group : underShell);
}

/** Whether the markers are leftovers in a person's terminal, and not the doing of an agent whose name is unknown. */
function areLeftOver({ env, lineage, startingVariables }: ProcessContext): boolean {
  const [self] = lineage;
  if (!self?.terminal || lineage.at(-1)?.pid !== 1) return false;
  const maker = lineage.find((info) => info.session !== self.session);
  const variables = lineage.map((info) => (info === self ? (name: string) => env[name] : startingVariables(info.pid)));
  return MARKERS.filter((marker) => env[marker]).every((marker) => {
    const [first, giver] = lineage.slice(variables.findLastIndex((lookUp) => lookUp(marker) === env[marker]));
    // The first process has a marker only in a sandbox, which the agent started.
    return first && giver && isPersons(self, first, giver, maker);
  });
}

/** The name of the agent that this process runs under, if it does. */
export function recogniseAgent(surroundings: ProcessContext): string | undefined {
  const { env, lineage, runs } = surroundings;
  const marked = IDENTITIES.find((agent) => agent.markers.some((marker) => env[marker]));
  const ancestors = lineage.slice(1);
  const underRun = ancestors.some((info) => runs.includes(info.pid));
  if (!marked && !env[RUN_VARIABLE] && !underRun) return undefined;
  const above = ancestors.map((info) => agentOfCommand(info.command)).find(Boolean);
  return !above && !underRun && areLeftOver(surroundings) ? undefined : ((marked ?? above)?.name ?? "run");
}

/**
 * Whether this process comes from one of the user's hooks or from a status line, and not from the model. `agent` is the
 * one that it runs under. Where the agent's process is in view, the variables that it gave its child decide, since the
 * model's line can change those further down.
 */
export function isUsersHook({ env, lineage, startingVariables }: ProcessContext, agent: string): boolean {
  const agents = lineage.map((info, index) => (index > 0 ? agentOfCommand(info.command) : undefined));
  const index = agents.findIndex(Boolean);
  const identity = agents[index] ?? IDENTITIES.find(({ name }) => name === agent);
  if (!identity?.isUsersHook?.((name) => env[name])) return false;
  const child = lineage[index - 1];
  return child === undefined || identity.isUsersHook(startingVariables(child.pid));
}

/**
 * Gives the position in the lineage of the agent, or of `tollgate run`. Terminals below that position are not the
 * person's.
 */
function personsSide({ env, lineage, runs }: ProcessContext, insideAgent: boolean): number {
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

/** Undefined if the process table cannot be read and no variable names a session: then nothing is inherited. */
export function recogniseSession(
  surroundings: ProcessContext,
  insideAgent: boolean,
  lookUp: (pid: number) => ProcessInfo | undefined,
): Session | undefined {
  const { env, lineage } = surroundings;
  if (env.TOLLGATE_SESSION) return { id: `name:${env.TOLLGATE_SESSION}` };

  // The terminal is found by session id and not by parent, so that a job whose parent has ended still belongs to it.
  const leaders = lineage.slice(personsSide(surroundings, insideAgent)).map((info) => lookUp(info.session));
  const leader = leaders.find((info) => info?.terminal);
  if (leader) return ledBy(leader.pid, leader.started);

  const marker = IDENTITIES.flatMap((agent) => agent.sessionMarkers).find((name) => env[name]);
  if (marker) return { id: `agent:${env[marker]}` };
  const [self] = lineage;
  if (!self) return env[RUN_VARIABLE] ? { id: `agent:run-${env[RUN_VARIABLE]}` } : undefined;
  // A leader may have ended, or be outside the container: then the session's oldest member in view stands for it.
  const own = lookUp(self.session) ?? lineage.findLast((info) => info.session === self.session);
  return own && ledBy(own.pid, own.started);
}
