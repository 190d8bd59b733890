import { consola } from "consola";
import { PROTOCOLS } from "../../agents/protocols/all-protocols";
import { askIfInsideAgent } from "../../gate/admin";
import { readChoices, terminalAgents } from "../../install/choices";
import { type PresetChange, planPreset } from "../../install/config";
import { isInstalled } from "../../install/hooks/registration";
import { applyPlan, handOverToNewer, type Plan, planInstall } from "../../install/plan";
import { tryPush } from "../../install/trial-push";
import { need } from "../../os/abilities";
import { errorText, Fault } from "../../os/errors";
import { withTilde } from "../../os/paths";
import { isTerminal } from "../../os/terminal";
import { oneOf } from "../../os/text";
import type { Config } from "../../policy/config";
import { describeSwitch, gateState } from "../../settings/gate-state";
import { inHome } from "../../state/home";
import { command } from "../command";
import { activations } from "../edits";
import { out, printLines, wrapped } from "../output";
import { PUBLIC_SERVER, pairPhone } from "../pair-phone";
import { canAskPerson } from "../person";

const [REFUSED, UNANSWERED] = [77, 75];

interface Answers {
  preset: boolean;
  underRun: string[];
  /** The ntfy server, if a phone is to be paired. */
  phone?: string;
}

/** An earlier answer stands, and so does a `default_action` that the user has set. */
function defaults(config: Config): Answers {
  const earlier = readChoices();
  const preset = config.preset !== undefined || (!earlier && config.default_action === "prompt");
  return { preset, underRun: earlier?.declinedRun ? [] : terminalAgents() };
}

function showPlan({ tools, blocks = [], hooks = [] }: Plan): void {
  const row = (what: string, items: readonly string[]): string[] =>
    items.length > 0 ? wrapped(`  ${what.padEnd(7)}`, items.join(", ")) : [];
  printLines([
    `tollgate will set up, in ${withTilde(inHome())} and in your own files:`,
    ...row("shims", tools),
    ...row(
      "PATH",
      blocks.map(({ file }) => withTilde(file)),
    ),
    ...row(
      "hooks",
      hooks.map(({ protocol }) => protocol.name),
    ),
    "`tollgate uninstall` takes it out again.",
  ]);
}

async function askPerson(config: Config, given: Answers): Promise<Answers> {
  const cancel = "reject";
  const options = [
    { value: "preset", label: "Only when it matters", hint: "the recommended preset" },
    { value: "always", label: "At every push, merge and publish" },
  ];
  const when = await consola.prompt("When should it ask you?", {
    type: "select",
    options,
    initial: given.preset ? "preset" : "always",
    cancel,
  });
  const agents = terminalAgents();
  const wraps = `Should typing ${oneOf(agents)} show the questions on its screen (\`tollgate run\`)?`;
  const wantsRun =
    agents.length > 0 && (await consola.prompt(wraps, { type: "confirm", initial: given.underRun.length > 0, cancel }));
  const wantsPhone =
    !config.notify.ntfy &&
    (await consola.prompt("Should it ask on your phone too, with the ntfy app?", {
      type: "confirm",
      initial: false,
      cancel,
    }));
  const server = { type: "text", default: PUBLIC_SERVER, placeholder: PUBLIC_SERVER, cancel } as const;
  const phone = wantsPhone ? await consola.prompt("Through which ntfy server?", server) : undefined;
  return { preset: when === "preset", underRun: wantsRun ? agents : [], phone };
}

function presetChange(config: Config, wanted: boolean): PresetChange | undefined {
  if (wanted) return planPreset("recommended");
  return config.preset && { edits: [[["preset"], undefined]], lines: [] };
}

/** A fault unless a push is stopped. */
async function proveGate(attended: boolean): Promise<string> {
  const [off] = gateState().switches;
  if (off) throw new Fault(`it is set up, but ${describeSwitch(off)}`);
  if (attended) out.log("Now a real push, to a throwaway remote. Answer as you like:");
  const trial = await tryPush(attended);
  if (!trial) return "The gate was not tried, as there is no git yet. Run `tollgate setup` again once there is.";
  const { code, landed } = trial;
  if (attended && code === 0 && landed) return "The gate works: the push waited for your yes.";
  if ((code === REFUSED || code === UNANSWERED) && !landed)
    return "The gate works: a push to a throwaway remote was stopped.";
  throw new Fault(
    `it is set up, but a test push ${landed ? "went out unasked" : `failed with exit code ${code}`}: run \`tollgate doctor\``,
  );
}

function nextStep({ underRun }: Answers): string {
  const [agent] = underRun;
  if (agent) return `Next: open a new terminal and type \`${agent}\`.`;
  return `Next: open a new terminal and start your agent with \`tollgate run -- ${terminalAgents()[0] ?? "claude"}\`.`;
}

export default command({
  description: "Go from nothing to protected; run it again to upgrade",
  examples: ["tollgate setup", "tollgate setup --yes"],
  args: { yes: { type: "boolean", alias: "y", description: "Take the defaults, and pair no phone" } },
  async run({ yes }) {
    need("posix-shells", "`tollgate setup`");
    handOverToNewer();
    if (!yes && !(canAskPerson() && isTerminal(0) && isTerminal(1))) {
      throw new Fault(
        "there is no person's terminal to ask on: run `tollgate setup` in one, or add --yes for the defaults",
      );
    }
    const { config, fault } = gateState();
    if (fault) throw new Fault(`nothing was changed: ${fault}`);
    const planFor = ({ preset, underRun }: Answers): Plan =>
      planInstall({
        preset: presetChange(config, preset),
        shell: true,
        agents: PROTOCOLS.filter(isInstalled),
        choices: { underRun, declinedRun: underRun.length < terminalAgents().length },
      });

    let answers = defaults(config);
    showPlan(planFor(answers));
    if (!yes) {
      answers = await askPerson(config, answers).catch(() => {
        throw new Fault("nothing was changed");
      });
    }
    const plan = planFor(answers);
    if (plan.preset) await askIfInsideAgent();
    applyPlan(plan);
    const policy = answers.preset
      ? "Feature work goes out unasked, by the recommended preset."
      : "No preset frees any push.";
    printLines([`Done. ${policy}`, ...activations(plan)]);
    if (answers.phone) {
      await pairPhone({ server: answers.phone }).catch((error: unknown) =>
        out.warn(`${errorText(error)}; \`tollgate phone\` tries again`),
      );
    }
    printLines([await proveGate(!yes), nextStep(answers)]);
  },
});
