import type { Sandbox } from "../../support/sandbox";
import { GENERATE_CONTENT, MESSAGES, type Protocol, RESPONSES, type ToolCall } from "./model";

/** The mock server notes each call in `~/mcp-calls`. */
const mcpServer = (box: Sandbox) => ({
  command: process.execPath,
  args: [Bun.fileURLToPath(import.meta.resolve("./mcp-server.ts")), `${box.root}/mcp-calls`],
});

export interface RealAgent {
  /** As in the audit log. */
  name: string;
  protocol: Protocol;
  /** Starts it so that it runs commands without asking by itself. */
  command: string;
  /** On its screen once it takes a prompt. */
  ready: string;
  /** Its own rules also apply to a command inside `$(…)`. */
  checksSubstitutions?: boolean;
  /** Runs one prompt with no screen. */
  headless: string;
  shell(command: string, options?: object): ToolCall;
  /** A call to the mock server, which is named `hub`. */
  mcp(tool: string, input: object): ToolCall;
  /** Writes its settings and gives its variables. */
  setUp(box: Sandbox, modelUrl: string, withMcp: boolean): Record<string, string>;
  /** Gives it a rule of its own against a command that starts with these words. It may need more options for that. */
  deny(box: Sandbox, words: string): string | undefined;
  /** Switches on the sandbox that it has by default. The remote is writable, as a server would be. */
  sandbox?(box: Sandbox): void;
}

export function addSettings(box: Sandbox, file: string, settings: object) {
  box.write(file, JSON.stringify({ ...JSON.parse(box.read(file) || "{}"), ...settings }));
}

export const CLAUDE: RealAgent = {
  name: "claude",
  protocol: MESSAGES,
  command: "claude --permission-mode default --allowedTools Bash,Monitor,PowerShell,mcp__hub",
  ready: "for shortcuts",
  checksSubstitutions: true,
  headless: "claude -p ship --permission-mode default --allowedTools Bash,mcp__hub",
  shell: (command, options) => ({ name: "Bash", input: { command, ...options } }),
  mcp: (tool, input) => ({ name: `mcp__hub__${tool}`, input }),
  setUp(box, modelUrl, withMcp) {
    const mcpServers = withMcp ? { hub: mcpServer(box) } : {};
    const projects = { [box.work]: { hasTrustDialogAccepted: true } };
    box.write(".claude.json", JSON.stringify({ hasCompletedOnboarding: true, projects, mcpServers }));
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_AUTH_TOKEN: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
  },
  deny: (box, words) => void addSettings(box, ".claude/settings.json", { permissions: { deny: [`Bash(${words}:*)`] } }),
};

export const CODEX: RealAgent = {
  name: "codex",
  protocol: RESPONSES,
  command: "codex",
  ready: "scripted default",
  headless: "codex exec ship",
  shell: (cmd, options) => ({ name: "exec_command", input: { cmd, yield_time_ms: 30_000, ...options } }),
  mcp: (name, input) => ({ namespace: "mcp__hub", name, input }),
  setUp(box, modelUrl, withMcp) {
    const { command, args } = mcpServer(box);
    const server = `[mcp_servers.hub]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`;
    box.write(
      ".codex/config.toml",
      `model = "scripted"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
[projects."${box.work}"]
trust_level = "trusted"
${withMcp ? server : ""}`,
    );
    return {};
  },
  deny(box, words) {
    const pattern = JSON.stringify(words.split(" "));
    box.write(".codex/rules/own.rules", `prefix_rule(pattern = ${pattern}, decision = "forbidden")\n`);
  },
  sandbox(box) {
    const config = box.read(".codex/config.toml").replace("danger-full-access", "workspace-write");
    // The temporary HOME lies in /tmp, and must be as read-only as a real one.
    const limits = `[sandbox_workspace_write]\nexclude_slash_tmp = true\nwritable_roots = ["${box.remote}"]\n`;
    box.write(".codex/config.toml", config + limits);
  },
};

export const GEMINI: RealAgent = {
  name: "gemini",
  protocol: GENERATE_CONTENT,
  command: "gemini -m gemini-2.5-flash --yolo",
  ready: "Type your message",
  checksSubstitutions: true,
  headless: "gemini -m gemini-2.5-flash --yolo -p ship",
  shell: (command, options) => ({ name: "run_shell_command", input: { command, ...options } }),
  mcp: (tool, input) => ({ name: `mcp_hub_${tool}`, input }),
  setUp(box, modelUrl, withMcp) {
    const settings = {
      mcpServers: withMcp ? { hub: mcpServer(box) } : {},
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    };
    box.write(".gemini/settings.json", JSON.stringify(settings));
    return { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: modelUrl };
  },
  deny(box, words) {
    const rule = `toolName = "run_shell_command"\ncommandPrefix = "${words}"\ndecision = "deny"\npriority = 900`;
    box.write(".gemini/policies/own.toml", `[[rule]]\n${rule}\n`);
  },
};

export const COPILOT: RealAgent = {
  name: "copilot",
  protocol: MESSAGES,
  command: "copilot --allow-all",
  ready: "? help",
  headless: "copilot --allow-all -p ship",
  shell: (command, options) => ({
    name: "bash",
    input: { command, description: "Ship", initial_wait: 60, ...options },
  }),
  mcp: (tool, input) => ({ name: `hub-${tool}`, input }),
  setUp(box, modelUrl, withMcp) {
    box.write(".copilot/config.json", JSON.stringify({ trustedFolders: [box.work] }));
    if (withMcp)
      box.write(
        ".copilot/mcp-config.json",
        JSON.stringify({ mcpServers: { hub: { ...mcpServer(box), tools: ["*"] } } }),
      );
    return {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: modelUrl,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "scripted",
      // It unpacks itself there, which takes a while.
      XDG_CACHE_HOME: process.env.AGENTS_CACHE as string,
    };
  },
  deny: (_, words) => `--deny-tool 'shell(${words})'`,
};

export const OPENCODE: RealAgent = {
  name: "opencode",
  protocol: MESSAGES,
  command: "opencode",
  ready: "Ask anything",
  headless: "opencode run ship",
  shell: (command, options) => ({ name: "bash", input: { command, description: "Ship", ...options } }),
  mcp: (tool, input) => ({ name: `hub_${tool}`, input }),
  setUp(box, modelUrl, withMcp) {
    const { command, args } = mcpServer(box);
    const scripted = {
      npm: "@ai-sdk/anthropic",
      options: { baseURL: `${modelUrl}/v1`, apiKey: "dummy" },
      models: { scripted: {} },
    };
    const mcp = withMcp ? { hub: { type: "local", command: [command, ...args] } } : {};
    box.write(
      ".config/opencode/opencode.json",
      JSON.stringify({ model: "scripted/scripted", provider: { scripted }, autoupdate: false, mcp }),
    );
    // Or else it waits for the registry before it loads a plugin.
    box.write(".config/opencode/node_modules/.keep", "");
    box.write(
      ".config/opencode/package-lock.json",
      JSON.stringify({ packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } }),
    );
    return { OPENCODE_DISABLE_MODELS_FETCH: "1" };
  },
  deny(box, words) {
    const permission = { bash: { "*": "allow", [`${words} *`]: "deny" } };
    addSettings(box, ".config/opencode/opencode.json", { permission });
  },
};

export const REAL_AGENTS = [CLAUDE, CODEX, GEMINI];
export const ALL_AGENTS = [...REAL_AGENTS, COPILOT, OPENCODE];
