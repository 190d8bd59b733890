import type { Sandbox } from "../../support/sandbox";
import { GENERATE_CONTENT, MESSAGES, type Protocol, RESPONSES } from "./model";

export interface RealAgent {
  /** As in the audit log. */
  name: string;
  protocol: Protocol;
  /** Starts it so that it runs commands without asking by itself. */
  command: string;
  /** On its screen once it takes a prompt. */
  ready: string;
  /** Writes its settings and gives its variables. */
  setUp(box: Sandbox, modelUrl: string): Record<string, string>;
}

export const CLAUDE: RealAgent = {
  name: "claude",
  protocol: MESSAGES,
  command: "claude --permission-mode default --allowedTools Bash",
  ready: "for shortcuts",
  setUp(box, modelUrl) {
    const projects = { [box.work]: { hasTrustDialogAccepted: true } };
    box.write(".claude.json", JSON.stringify({ hasCompletedOnboarding: true, projects }));
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_AUTH_TOKEN: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    };
  },
};

export const CODEX: RealAgent = {
  name: "codex",
  protocol: RESPONSES,
  command: "codex",
  ready: "scripted default",
  setUp(box, modelUrl) {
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
`,
    );
    return {};
  },
};

const GEMINI: RealAgent = {
  name: "gemini",
  protocol: GENERATE_CONTENT,
  command: "gemini -m gemini-2.5-flash --yolo",
  ready: "Type your message",
  setUp(box, modelUrl) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    };
    box.write(".gemini/settings.json", JSON.stringify(settings));
    return { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: modelUrl };
  },
};

export const REAL_AGENTS = [CLAUDE, CODEX, GEMINI];
