import { PROTOCOLS } from "../../agents/protocols/all-protocols";
import { type Protocol, settingsFile } from "../../agents/protocols/protocol";
import { obstacleFor } from "../../install/hooks/obstacles";
import { howRegistered, isInstalled } from "../../install/hooks/registration";
import { userHome, withTilde, workingDirectory } from "../../os/paths";
import { allProcesses, startingPlace } from "../../os/processes";
import type { Settings } from "../../settings/settings";
import { agentOfCommand } from "../../state/ancestry";
import type { Finding } from "./finding";
import { ungatedTools } from "./path";

function checkHook(protocol: Protocol): Finding[] {
  const [check, name, extent] = ["hooks", protocol.name, howRegistered(protocol)];
  const warning = (problem: string, fix = `run \`tollgate install --agents ${name}\``): Finding => ({
    check,
    level: "warning",
    message: `${name} ${problem}`,
    fix,
  });
  if (extent === "not") {
    const problem = "has no hook, so its MCP calls, and a full path such as /usr/bin/git, walk past the shims";
    return isInstalled(protocol) ? [warning(problem)] : [];
  }
  const obstacle = obstacleFor(protocol, workingDirectory());
  const warnings = [
    ...(extent === "partly"
      ? [warning("has an older hook, which does not see all of its MCP calls and shell tools")]
      : []),
    ...(obstacle ? [warning(obstacle.problem, obstacle.fix)] : []),
  ];
  if (extent === "partly" || (obstacle && !obstacle.isUndecided)) return warnings;
  return [{ check, level: "ok", message: `${name} has the hook in ${withTilde(settingsFile(protocol))}` }, ...warnings];
}

export function checkHooks(): Finding[] {
  return PROTOCOLS.flatMap(checkHook);
}

/** The agents that, started here by a person, would ask in a dialog of their own. */
export function agentsWithDialog(): string[] {
  const here = workingDirectory();
  const asks = (protocol: Protocol): boolean =>
    !!protocol.dialog &&
    !protocol.dialog.mayAnswerItself?.(here) &&
    howRegistered(protocol) !== "not" &&
    !obstacleFor(protocol, here);
  return PROTOCOLS.filter(asks).map(({ name }) => name);
}

/** One finding for each agent, however many processes it has. Those with another HOME are someone else's. */
export function checkRunningAgents(settings: Settings): Finding[] {
  const exposed = allProcesses().flatMap(({ pid, command }) => {
    const agent = agentOfCommand(command)?.name;
    if (!agent) return [];
    const { home, path } = startingPlace(pid);
    const tools = home === userHome() ? ungatedTools(settings, path) : [];
    return tools.length > 0 ? [{ agent, pid, tools }] : [];
  });
  return [...Map.groupBy(exposed, ({ agent }) => agent)].map(([agent, group]) => {
    const tools = new Set(group.flatMap((each) => each.tools));
    const pids = group.map(({ pid }) => pid).join(", ");
    return {
      check: "running",
      level: "warning",
      message: `${agent} (pid ${pids}) was started with a PATH that does not gate ${[...tools].join(", ")}`,
      fix: "restart it from a new terminal, or through `tollgate run`",
    };
  });
}
