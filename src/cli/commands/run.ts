import { trySessionState } from "../../gate/assess";
import { areShimsCurrent, installShims, toolsToLink } from "../../install/shims";
import { exec } from "../../os/exec";
import { endLike, feedsPipeline } from "../../os/job";
import { openKeyboard } from "../../os/keyboard";
import { IS_WINDOWS, lacking } from "../../os/libc";
import { programName, searchDirectories, workingDirectory } from "../../os/paths";
import { isPresent } from "../../os/quick-files";
import { watchedTools } from "../../policy/patterns";
import { proxy } from "../../run/proxy";
import { type Settings, settingsFor, tryConfig } from "../../settings/settings";
import { prepareExecPath } from "../../shim/exec-path";
import { RUN_VARIABLE } from "../../state/ancestry";
import { type Caller, identifyCaller } from "../../state/caller";
import { inHome } from "../../state/home";
import { outdatedShims } from "../../state/installation";
import { AGENTS } from "../../state/known-agents";
import { announce, shortId } from "../../state/presence";
import { isOff } from "../../state/switch";
import { command } from "../command";
import { out } from "../output";

const CANNOT_EXECUTE = 126;
const NOT_FOUND = 127;

/** Replaces this process with the program, behind the shims. Gives an exit code if that fails. */
export function become(program: readonly string[], id: string): number {
  const [name = "", ...args] = program;
  const keepPath = AGENTS.find((agent) => agent.name === programName(name))?.keepPath ?? [];
  const bin = inHome("bin");
  const path = process.env.PATH ?? searchDirectories(undefined).join(":");
  const PATH = path.startsWith(`${bin}:`) ? path : `${bin}:${path}`;
  // A relative home would be another one in each directory.
  const home: Record<string, string> = process.env.TOLLGATE_HOME ? { TOLLGATE_HOME: inHome() } : {};
  exec(name, [name, ...keepPath, ...args], { PATH, [RUN_VARIABLE]: id, ...home });
  const found = name.includes("/") ? isPresent(name) : Bun.which(name, { PATH }) !== null;
  out.error(`${name} ${found ? "could not be started: check that it is an executable program" : "was not found"}`);
  return found ? CANNOT_EXECUTE : NOT_FOUND;
}

function provideShims({ config, rules }: Settings): void {
  const tools = toolsToLink(watchedTools(config.watch, rules));
  if (areShimsCurrent(tools)) return;
  installShims(tools);
  prepareExecPath();
}

function warning({ offFile, fault }: Settings, caller: Caller): string | undefined {
  if (process.env.TOLLGATE === "off") return "tollgate is off (TOLLGATE=off), so nothing will be asked";
  if (isOff()) return "tollgate is off, so nothing will be asked; `tollgate on` ends that";
  if (offFile) return `tollgate is off here (${offFile}), so nothing will be asked`;
  if (trySessionState(caller).paused)
    return "tollgate is paused in this shell session, so nothing will be asked; `tollgate resume` ends that";
  return fault && `watched commands are refused: ${fault}`;
}

export default command({
  description: "Start an agent with the gate on its PATH and the question on its screen",
  examples: ["tollgate run -- claude", "tollgate run -- codex --model o3"],
  rest: { usage: "-- <command> [arguments]", required: true },
  async run(_, program) {
    if (IS_WINDOWS) lacking("`tollgate run`");
    const settings = settingsFor(workingDirectory(), tryConfig());
    const caller = identifyCaller();
    provideShims(settings);
    const problem = warning(settings, caller);
    for (const text of [problem, outdatedShims()]) if (text) out.warn(text);

    // Inside an agent the terminal is the agent's, and a question on it would be the agent's to answer.
    const keyboard = caller.agent === undefined ? openKeyboard(feedsPipeline()) : undefined;
    if (!keyboard || keyboard.inBackground()) return become(program, process.env[RUN_VARIABLE] || shortId());
    const id = shortId();
    const leave = announce("run", id);
    return endLike(
      await proxy(keyboard, id, (pty) => ["start-on-pty", id, "--lead", pty, "--", ...program]).finally(leave),
    );
  },
});
