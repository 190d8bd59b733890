import { BINARY, type Options, type Sandbox, SYSTEM_PATH } from "./sandbox";

export const PAYLOADS = {
  claude: (command: string, cwd: string) => ({
    hook_event_name: "PreToolUse",
    session_id: "s1",
    cwd,
    tool_name: "Bash",
    tool_input: { command },
  }),
  codex: (command: string, cwd: string) => ({ ...PAYLOADS.claude(command, cwd), turn_id: "t1", transcript_path: null }),
  gemini: (command: string, cwd: string) => ({
    ...PAYLOADS.claude(command, cwd),
    hook_event_name: "BeforeTool",
    tool_name: "run_shell_command",
  }),
  cursor: (command: string, cwd: string) => ({ hook_event_name: "beforeShellExecution", command, cwd }),
  copilot: (command: string, cwd: string) => ({ sessionId: "s1", cwd, toolName: "bash", toolArgs: { command } }),
  opencode: (command: string, cwd: string) => ({ session_id: "s1", cwd, tool_name: "bash", tool_input: { command } }),
};

export function withoutShims(box: Sandbox) {
  return { env: { PATH: `${box.tools}:${SYSTEM_PATH}` } };
}

export function send(box: Sandbox, agent: string, payload: unknown, options?: Options) {
  const stdin = typeof payload === "string" ? payload : JSON.stringify(payload);
  return box.run([BINARY, "hook", agent], { cwd: "/", stdin, ...options });
}

/** The reason for which the hook refuses a line; null if it does not. */
export async function refusal(box: Sandbox, line: string, options?: Options, agent = "claude") {
  const { code, out, err } = await send(box, agent, PAYLOADS[agent](line, box.work), options);
  if (code !== 0 || err.replace(/^tollgate: .*needs a person's approval.*\n/gm, ""))
    throw new Error(`the hook ended with ${code}: ${err}`);
  return out ? ((JSON.parse(out).hookSpecificOutput.permissionDecisionReason as string) ?? null) : null;
}

export function spellingIn(reason: string | null) {
  return reason?.match(/Run it as `(.*?)`, with/)?.[1] as string;
}
