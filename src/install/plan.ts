/** All that `install` and `setup` change. It is planned first, so that a bad file stops it before any change. */
import type { Agent } from "../known-agents/agent";
import { exec } from "../os/exec";
import { workingDirectory } from "../os/paths";
import { EVERY_PATTERN, watchedTools } from "../policy/patterns";
import { tryConfig } from "../settings/config";
import { settingsFor } from "../settings/settings";
import { prepareFastLane } from "../shim/fast-lane";
import { inHome } from "../state/home";
import { newerSource } from "../state/installation";
import { type Choices, writeChoices } from "./choices";
import { editConfig, type PresetChange, writeDefaults } from "./config";
import { addHooks, type HookAddition, planHooks } from "./hooks/registration";
import { type Addition, addBlocks, planBlocks } from "./shells/start-up";
import { installShims, toolsToLink } from "./shims";

interface InstallOptions {
  preset?: PresetChange;
  shell?: boolean;
  agents?: readonly Agent[];
  choices?: Choices;
}

export interface Plan extends Pick<InstallOptions, "preset" | "choices"> {
  tools: string[];
  /** Those of `tools` that are watched only when an agent runs them. */
  agentTools: string[];
  blocks?: Addition[];
  hooks?: HookAddition[];
  /** What is wrong with the config, which installing leaves as it is. */
  fault?: string;
}

/** If the binary that the installed copy came from has been upgraded, this process becomes that newer binary. */
export function handOverToNewer(): void {
  const newer = newerSource();
  if (newer) exec(newer, [newer, ...process.argv.slice(2)], { TOLLGATE_HOME: inHome() });
}

export function planInstall({ preset, shell, agents, choices }: InstallOptions): Plan {
  const settings = settingsFor(workingDirectory(), tryConfig());
  const watching = preset?.watchesAll ? { ...settings, named: [...settings.named, ...EVERY_PATTERN] } : settings;
  const tools = toolsToLink(watchedTools(watching));
  const forEveryone = watchedTools(watching, "outside");
  const agentTools = tools.filter((tool) => !forEveryone.includes(tool));
  const blocks = shell ? planBlocks() : undefined;
  return { preset, choices, tools, agentTools, blocks, hooks: agents && planHooks(agents), fault: settings.fault };
}

export function applyPlan({ tools, preset, choices, blocks, hooks }: Plan): void {
  installShims(tools);
  writeDefaults();
  if (preset) editConfig(preset.edits);
  if (choices) writeChoices(choices);
  if (blocks) addBlocks(blocks);
  if (hooks) addHooks(hooks);
  prepareFastLane();
}
