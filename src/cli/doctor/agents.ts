import { PROTOCOLS } from "../../agents/protocols/all-protocols";
import { isInstalled, isRegistered } from "../../install/hooks/registration";
import { userHome, withTilde } from "../../os/paths";
import { allProcesses, startingPlace } from "../../os/processes";
import type { Settings } from "../../settings/settings";
import { agentOfCommand } from "../../state/ancestry";
import type { Finding } from "./finding";
import { ungatedTools } from "./path";

export function checkHooks(): Finding[] {
  const check = "hooks";
  return PROTOCOLS.flatMap((protocol): Finding[] => {
    const [name, file, installed] = [protocol.name, protocol.settingsFile(), isInstalled(protocol)];
    if (isRegistered(protocol)) return [{ check, level: "ok", message: `${name} has the hook in ${withTilde(file)}` }];
    const message = `${name} has no hook, so a full path such as /usr/bin/git walks past the shims`;
    return installed ? [{ check, level: "warning", message, fix: `run \`tollgate install --agents ${name}\`` }] : [];
  });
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
