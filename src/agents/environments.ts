/** A hook has the agent's variables, while the agent's shell may have another PATH. */
import type { Agent, LineRequest } from "../known-agents/agent";
import { programName } from "../os/paths";
import { lineage } from "../os/processes";
import { loginPath, withPathFront } from "../recognise/shell/command";
import { pathOfLogin } from "../recognise/shell/program-lookup";
import type { Env } from "../recognise/vocabulary";
import { agentOfCommand } from "../state/ancestry";
import { inHome } from "../state/home";

/** Gives every set of variables that the shell which runs the line may have. */
export function environmentsOf(agent: Agent, request: LineRequest): Env[] {
  const shell = programName(process.env.SHELL || "bash");
  const fronts = agent.pathFronts?.({
    request,
    shims: inHome("bin"),
    afterLogin: loginPath(shell),
    loginPath: () => pathOfLogin(shell, process.env.PATH),
    commandLine: () => lineage().find(({ command }) => agentOfCommand(command) === agent)?.command,
  });
  return (fronts ?? [""]).map((front) => (front ? withPathFront(process.env, front) : process.env));
}
