import { agentOfCommand } from "../../agents/recognise";
import type { Settings } from "../../gate/settings";
import { userHome } from "../../os/paths";
import { allProcesses, startingPlace } from "../../os/running";
import type { Finding } from "./finding";
import { ungatedTools } from "./path";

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
