export interface Agent {
  /** As in `tollgate hook <name>` and the audit log. */
  name: string;
  /** Variables that it sets for the commands it runs. */
  markers: readonly string[];
  /** The markers whose value names one run of the agent. */
  sessionMarkers: readonly string[];
  /** Matches the program or script of its process. */
  program: RegExp;
  /** What `tollgate run` puts before its arguments, so that its commands keep the PATH that it was started with. */
  keepPath?: readonly string[];
}

export const AGENTS: readonly Agent[] = [
  {
    name: "claude",
    // CLAUDECODE is no marker: editors' extensions set it in people's own terminals.
    markers: ["CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION"],
    sessionMarkers: ["CLAUDE_CODE_SESSION_ID"],
    program: /(^|\/)claude(\.\w+)?$|\/claude-code\/|\/claude\/versions\//,
  },
  {
    name: "codex",
    markers: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    sessionMarkers: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    program: /(^|\/)codex([-.][\w.-]+)?$/,
    // A login shell resets PATH. An override also keeps Codex off its shared daemon, which has an environment of its own.
    keepPath: ["-c", "allow_login_shell=false"],
  },
  { name: "gemini", markers: ["GEMINI_CLI"], sessionMarkers: [], program: /(^|\/)gemini(\.\w+)?$|\/gemini-cli\// },
  { name: "opencode", markers: ["OPENCODE"], sessionMarkers: [], program: /(^|\/)\.?opencode(\.\w+)?$/ },
  { name: "cursor", markers: ["CURSOR_AGENT"], sessionMarkers: [], program: /(^|\/)cursor(-agent)?(\/|$)/i },
  {
    name: "copilot",
    markers: ["COPILOT_AGENT_SESSION_ID", "COPILOT_CLI"],
    sessionMarkers: ["COPILOT_AGENT_SESSION_ID"],
    program: /(^|\/)copilot(\.\w+)?$|\/@github\/copilot\//,
  },
  { name: "agent", markers: ["AI_AGENT"], sessionMarkers: [], program: /(^|\/)z?agent(\.\w+)?$/ },
];
