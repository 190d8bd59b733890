import { obstacleFor, setting } from "../../agents/registered";
import { howRegistered, isInstalled, wasRegistered } from "../../install/hooks/registration";
import { type Agent, settingsFile } from "../../known-agents/agent";
import { AGENTS } from "../../known-agents/all-agents";
import { userHome, withTilde, workingDirectory } from "../../os/paths";
import { allProcesses, startingPlace } from "../../os/processes";
import type { Settings } from "../../settings/settings";
import { agentOfCommand } from "../../state/ancestry";
import { type Finding, isProblem } from "./finding";
import { judgePath, type Place } from "./path";

function checkHook(agent: Agent): Finding[] {
  const [check, name, extent] = ["hooks", agent.name, howRegistered(agent)];
  const warning = (problem: string, fix = `run \`tollgate install --agents ${name}\``): Finding => ({
    check,
    level: "warning",
    message: `${name} ${problem}`,
    fix,
  });
  if (extent === "not") {
    const cause = wasRegistered(agent) ? `has lost its hook from ${withTilde(settingsFile(agent))}` : "has no hook";
    const problem = `${cause}, so tollgate sees neither its MCP calls nor commands like \`/usr/bin/git push\``;
    return isInstalled(agent) ? [warning(problem)] : [];
  }
  const obstacle = obstacleFor(agent, workingDirectory());
  const warnings = [
    ...(extent === "partly"
      ? [warning("has an older hook, which does not see all of its MCP calls and shell tools")]
      : []),
    ...(obstacle ? [warning(obstacle.problem, obstacle.fix)] : []),
  ];
  if (extent === "partly" || (obstacle && !obstacle.isUndecided)) return warnings;
  return [{ check, level: "ok", message: `${name} has the hook in ${withTilde(settingsFile(agent))}` }, ...warnings];
}

/** With `program`, only the hook of that agent. If it is no known agent it may start any, so lost hooks are named. */
export function checkHooks(program?: readonly string[]): Finding[] {
  if (!program) return AGENTS.flatMap(checkHook);
  const started = agentOfCommand(program.join(" "))?.name;
  const isLost = (agent: Agent): boolean => wasRegistered(agent) && howRegistered(agent) === "not";
  return AGENTS.filter((agent) => (started ? agent.name === started : isLost(agent))).flatMap(checkHook);
}

/** The agents that, started here by a person, would ask in a dialog of their own. */
export function agentsWithDialog(): string[] {
  const here = workingDirectory();
  const asks = (agent: Agent): boolean =>
    !!agent.dialog &&
    !agent.dialog.mayAnswerItself(here, setting) &&
    howRegistered(agent) !== "not" &&
    !obstacleFor(agent, here);
  return AGENTS.filter(asks).map(({ name }) => name);
}

/** Agents that have another HOME belong to someone else. Processes with the same problem share one finding. */
export function checkRunningAgents(settings: Settings): Finding[] {
  const agents = allProcesses().flatMap(({ pid, command }) => {
    const name = agentOfCommand(command)?.name;
    const { home, path } = name ? startingPlace(pid) : {};
    return name && home === userHome() ? [{ name, pid, path }] : [];
  });
  const restart = "restart it from a new terminal, or with `tollgate run`";
  return [...Map.groupBy(agents, ({ name, path }) => `${name}\0${path}`).values()].flatMap((group) => {
    const where = `in the running ${group[0]?.name} (pid ${group.map(({ pid }) => pid).join(", ")})`;
    const place: Place = { check: "running", level: "warning", where, toAdd: restart, toMoveUp: restart };
    return judgePath(settings, group[0]?.path, place).filter(isProblem);
  });
}
