import { askIfInsideAgent } from "../../gate/admin";
import type { PresetChange } from "../../install/config";
import { planPreset } from "../../install/config";
import { applyPlan, handOverToNewer, planInstall } from "../../install/plan";
import { has, need } from "../../os/abilities";
import type { Edit } from "../../os/dotfiles";
import { nativePathLines, searchDirectories, userHome } from "../../os/paths";
import { canonical, isProgram } from "../../os/quick-files";
import { oneOf } from "../../os/text";
import { PRESETS } from "../../policy/presets";
import { inHome } from "../../state/home";
import { command, DRY_RUN_FLAG, UsageError } from "../command";
import { activations, describePlan } from "../edits";
import { AGENT_NAMES, chosenAgents } from "../install-agents";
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

function areShimsFirst(tools: readonly string[]): boolean {
  const directories = searchDirectories(process.env.PATH);
  const at = directories.findIndex((directory) => canonical(directory) === canonical(inHome("bin")));
  const isAhead = (tool: string): boolean =>
    directories.slice(0, at).some((directory) => isProgram(`${directory}/${tool}`));
  return at >= 0 && !tools.some(isAhead);
}

export default command({
  description: "Install the shims, and other parts by option; asks nothing",
  examples: [
    "tollgate install --shell --agents",
    "tollgate install --agents claude,codex",
    "tollgate install --preset recommended",
  ],
  args: {
    shell: {
      type: "boolean",
      description:
        "Also put the shims (stand-ins for git, gh and so on) on PATH, in the start-up files of bash, zsh and fish",
    },
    agents: {
      type: "boolean",
      description: "Also add tollgate's hook to the agents that are installed, or to those that you name",
    },
    preset: {
      type: "string",
      valueHint: PRESETS.join("|"),
      description:
        "Let routine work on your own branches through. `recommended` also watches every tool that tollgate knows",
    },
    ...DRY_RUN_FLAG,
  },
  rest: { usage: "[agents]", required: false, after: "agents" },
  async run(args, names) {
    if (args.shell) need("posix-shells", "`tollgate install --shell`");
    if (args.agents) need("posix-shells", "`tollgate install --agents`");
    handOverToNewer();
    const dryRun = args["dry-run"];
    const plan = planInstall({
      preset: chosenPreset(args.preset),
      shell: args.shell,
      agents: chosenAgents(args.agents, names),
    });
    if (!dryRun) {
      if (plan.preset) await askIfInsideAgent("changes the preset, which decides what goes out unasked");
      applyPlan(plan);
    }
    printLines(describePlan(plan, dryRun));
    if (plan.fault) out.warn("watched commands are refused until you correct this:", plan.fault);
    if (plan.hooks?.length === 0)
      printLines(["Found no agent to add a hook to.", `Name one after --agents: ${AGENT_NAMES}.`]);
    if (!dryRun) printLines(activations(plan));
    const isNew = (edits: readonly Edit[] = []): boolean =>
      !dryRun && edits.some(({ before, after }) => before !== after);
    if (isNew(plan.blocks)) return out.log("Open a new terminal, restart running agents, then run `tollgate doctor`.");
    if (isNew(plan.hooks)) out.log("Restart agents that are running.");
    if (!has("symlinks"))
      out.warn("Windows support is experimental", "tollgate does not see a push that one of git's hooks starts.");
    if (plan.blocks || areShimsFirst(plan.tools)) return;
    const nativeLines = nativePathLines(inHome("bin"));
    if (nativeLines) return printLines(nativeLines);
    out.log("Nothing is watched until the shims come first on PATH.");
    out.log("Run `tollgate install --shell`, or add this line to your shell's start-up file:");
    out.log(pathLine());
  },
});
