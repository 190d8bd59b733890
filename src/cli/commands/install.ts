import { askIfInsideAgent } from "../../gate/admin";
import { appendRules, missingRules, writeDefaults } from "../../install/config";
import { addHooks, planHooks } from "../../install/hooks/registration";
import { addBlocks, planBlocks } from "../../install/shells/start-up";
import { installShims, toolsToLink } from "../../install/shims";
import { has, need } from "../../os/abilities";
import { exec } from "../../os/exec";
import { nativePathLines, userHome, workingDirectory } from "../../os/paths";
import { oneOf } from "../../os/text";
import type { Rule } from "../../policy/config";
import { watchedTools } from "../../policy/patterns";
import { PRESETS } from "../../policy/presets";
import { describeRule } from "../../policy/rules";
import { settingsFor, tryConfig } from "../../settings/settings";
import { prepareExecPath } from "../../shim/exec-path";
import { configFile, inHome } from "../../state/home";
import { newerSource } from "../../state/installation";
import { command, DRY_RUN_FLAG, UsageError } from "../command";
import { describeBlocks } from "../edits";
import { chosenProtocols, describeHooks } from "../install-agents";
import { out, printLines } from "../output";

function presetRules(name: string | undefined): Rule[] {
  if (name === undefined) return [];
  const rules = Object.hasOwn(PRESETS, name) ? PRESETS[name] : undefined;
  if (!rules) throw new UsageError(`--preset takes ${oneOf(Object.keys(PRESETS))}`);
  return missingRules(rules);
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
    "tollgate install --preset branches",
  ],
  args: {
    shell: { type: "boolean", description: "Also put the shims on PATH in the start-up files of bash, zsh and fish" },
    agents: { type: "boolean", description: "Also register the hook with the agents found, or with those named" },
    preset: {
      type: "string",
      valueHint: "branches",
      description: "Add rules that leave work off the default branch unasked",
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
    const added = presetRules(args.preset);
    const { config, rules, fault } = settingsFor(workingDirectory(), tryConfig());
    const tools = toolsToLink(watchedTools(config.watch, rules));
    const blocks = args.shell ? planBlocks() : undefined;
    const protocols = chosenProtocols(args.agents, names);
    const hooks = protocols && planHooks(protocols);
    if (!dryRun) {
      if (added.length > 0) await askIfInsideAgent();
      installShims(tools);
      writeDefaults();
      if (added.length > 0) appendRules(added);
      if (blocks) addBlocks(blocks);
      if (hooks) addHooks(hooks);
      prepareExecPath();
    }
    out.log(`${dryRun ? "Would install" : "Installed"} in ${inHome("bin")}: ${tools.join(", ")}`);
    for (const rule of added) out.log(`${dryRun ? "Would add" : "Added"} to ${configFile()}: ${describeRule(rule)}`);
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
