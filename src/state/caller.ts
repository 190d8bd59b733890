import { Fault } from "../os/errors";
import { lineage, type ProcessInfo, processInfo, startingVariables } from "../os/processes";
import { isUsersHook, RUN_VARIABLE, recogniseAgent, recogniseSession, type Session } from "./ancestry";
import { present } from "./presence";

export interface Caller {
  /** This process first; empty if the process table cannot be read. */
  lineage: readonly ProcessInfo[];
  /** Set inside an agent. */
  agent?: string;
  /** The agent runs it as one of the user's hooks or as a status line, so the model did not choose it. */
  isUsersHook?: boolean;
  session?: Session;
  /** The id of the live `tollgate run` whose screen belongs to this process. */
  run?: string;
}

export function identifyCaller(): Caller {
  const chain = lineage();
  const runs = present("run");
  const surroundings = {
    env: process.env,
    lineage: chain,
    startingVariables,
    runs: runs.map((run) => run.pid),
  };
  const agent = recogniseAgent(surroundings);
  const named = process.env[RUN_VARIABLE];
  const run =
    chain.slice(1).flatMap((info) => runs.filter((each) => each.pid === info.pid))[0] ??
    runs.find((each) => each.id === named) ??
    // Codex's daemon outlives the `run` that started it and serves the next one.
    (named ? runs[0] : undefined);
  return {
    lineage: chain,
    agent,
    isUsersHook: agent !== undefined && isUsersHook(surroundings, agent),
    session: recogniseSession(surroundings, agent !== undefined, processInfo),
    run: agent && run?.id,
  };
}

export function ownSession(): Session {
  const { session } = identifyCaller();
  if (session) return session;
  throw new Fault(
    "the process table cannot be read, so this shell session is unknown: name one with TOLLGATE_SESSION=<name>",
  );
}
