import { askIfInsideAgent } from "../../gate/admin";
import type { PresetChange } from "../../install/config";
import { editConfig, planPreset, writeDefaults } from "../../install/config";
import { addHooks, planHooks } from "../../install/hooks/registration";
import { addBlocks, planBlocks } from "../../install/shells/start-up";
import { installShims, toolsToLink } from "../../install/shims";
import { has, need } from "../../os/abilities";
import { exec } from "../../os/exec";
import { nativePathLines, userHome, workingDirectory } from "../../os/paths";
import { oneOf } from "../../os/text";
import { watchedTools } from "../../policy/patterns";
import { PRESETS } from "../../policy/presets";
import { tryConfig } from "../../settings/config";
import { settingsFor } from "../../settings/settings";
import { prepareFastLane } from "../../shim/fast-lane";
import { configFile, inHome } from "../../state/home";
import { newerSource } from "../../state/installation";
import { command, DRY_RUN_FLAG, UsageError } from "../command";
import { describeBlocks } from "../edits";
import { chosenProtocols, describeHooks } from "../install-agents";
import { out, printLines } from "../output";

function chosenPreset(name: string | undefined): PresetChange | undefined {
  if (name === undefined) return undefined;
  const preset = PRESETS.find((each) => each === name);
  if (!preset) throw new UsageError(`--preset takes ${oneOf(PRESETS)}`);
  return planPreset(preset);
}

function pathLine(): string {
  const usual = inHome() === `${userHome()}/.tollgate`;
  return `export PATH="${usual ? "$HOME/.tollgate/bin" : inHome("bin").replace(/[\\"$`]/g, "\\$&")}:$PATH"`;
}

export default command({
  description: "Put the shims and a default config in tollgate's home",
  examples: [
    "tollgate install --shell --agents",
    "tollgate install --agents claude,codex",
    "tollgate install --preset recommended",
  ],
  args: {
    shell: { type: "boolean", description: "Also put the shims on PATH in the start-up files of bash, zsh and fish" },
    agents: { type: "boolean", description: "Also register the hook with the agents found, or with those named" },
    preset: {
      type: "string",
      valueHint: PRESETS.join("|"),
      description: "Leave ordinary feature work unasked; `recommended` also watches every built-in pattern",
    },
    ...DRY_RUN_FLAG,
  },
  rest: { usage: "[agents]", required: false, after: "agents" },
  async run(args, names) {
    if (args.shell) need("posix-shells", "`tollgate install --shell`");
    if (args.agents) need("posix-shells", "`tollgate install --agents`");
    const newer = newerSource();
    if (newer) exec(newer, [newer, ...process.argv.slice(2)], { TOLLGATE_HOME: inHome() });
    const dryRun = args["dry-run"];
    const preset = chosenPreset(args.preset);
    const settings = settingsFor(workingDirectory(), tryConfig());
    const { fault } = settings;
    const tools = toolsToLink(watchedTools(args.preset === "recommended" ? { ...settings, named: ["*"] } : settings));
    const blocks = args.shell ? planBlocks() : undefined;
    const protocols = chosenProtocols(args.agents, names);
    const hooks = protocols && planHooks(protocols);
    if (!dryRun) {
      if (preset) await askIfInsideAgent();
      installShims(tools);
      writeDefaults();
      if (preset) editConfig(preset.edits);
      if (blocks) addBlocks(blocks);
      if (hooks) addHooks(hooks);
      prepareFastLane();
    }
    out.log(`${dryRun ? "Would install" : "Installed"} in ${inHome("bin")}: ${tools.join(", ")}`);
    for (const line of preset?.lines ?? []) out.log(`${dryRun ? "Would add" : "Added"} to ${configFile()}: ${line}`);
    if (fault) out.warn(`watched commands are refused: ${fault}`);
    if (hooks) printLines(describeHooks(hooks, dryRun));
    if (blocks) return printLines(describeBlocks(blocks, dryRun));
    if (!has("symlinks"))
      out.warn("on Windows, which is experimental, a push from inside one of git's hooks is not seen");
    const nativeLines = nativePathLines(inHome("bin"));
    if (nativeLines) return printLines(nativeLines);
    out.log("Put the shims first on PATH with `tollgate install --shell`, or in your shell's start-up file:");
    out.log(pathLine());
  },
});
