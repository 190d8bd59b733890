import { consola } from "consola";
import { askIfInsideAgent } from "../../gate/admin";
import { readChoices, terminalAgents } from "../../install/choices";
import { type PresetChange, planPreset } from "../../install/config";
import { isInstalled } from "../../install/hooks/registration";
import { applyPlan, handOverToNewer, type Plan, planInstall } from "../../install/plan";
import { tryPush } from "../../install/trial-push";
import { AGENTS } from "../../known-agents/all-agents";
import { need } from "../../os/abilities";
import { errorText, Fault } from "../../os/errors";
import { isTerminal } from "../../os/terminal";
import { oneOf } from "../../os/text";
import type { Config } from "../../policy/config";
import { gateState } from "../../settings/gate-state";
import { identifyCaller } from "../../state/caller";
import { command } from "../command";
import { findingsFor, warnAbout } from "../doctor/all-checks";
import { activations, describeSetup } from "../edits";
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

async function askPerson(config: Config, given: Answers): Promise<Answers> {
  const cancel = "reject";
  const options = [
    { value: "preset", label: "Only when it matters", hint: "recommended: routine work goes through" },
    { value: "always", label: "At every push, merge and publish" },
  ];
  const when = await consola.prompt("When should it ask you?", {
    type: "select",
    options,
    initial: given.preset ? "preset" : "always",
    cancel,
  });
  const agents = terminalAgents();
  const wraps = `Should typing ${oneOf(agents)} start it with \`tollgate run\`, which shows questions on its screen?`;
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

/** Tries a push to a throwaway remote, and throws unless tollgate stops it. */
async function proveGate(attended: boolean): Promise<string> {
  const [off] = gateState().switches;
  if (off) throw new Fault(`everything is set up, but ${off.cause}`, `To switch it on, ${off.fix}.`);
  if (attended) out.log("Here is a real push to a throwaway repository. Answer as you like:");
  const trial = await tryPush(attended);
  if (!trial) return "No test push was made, because git is not installed. Run `tollgate setup` again once it is.";
  const { code, landed } = trial;
  if (attended && code === 0 && landed) return "It works: the push waited for your yes.";
  if ((code === REFUSED || code === UNANSWERED) && !landed) return "It works: a test push was stopped.";
  throw new Fault(
    `everything is set up, but a test push ${landed ? "went out unasked" : `failed with exit code ${code}`}`,
    "Run `tollgate doctor` to see why.",
  );
}

function nextStep({ underRun }: Answers): string {
  const [agent] = underRun;
  if (agent) return `Next: open a new terminal and type \`${agent}\`.`;
  return `Next: open a new terminal and start your agent with \`tollgate run -- ${terminalAgents()[0] ?? "claude"}\`.`;
}

export default command({
  description: "Set everything up; run it again after an upgrade",
  examples: ["tollgate setup", "tollgate setup --yes"],
  args: { yes: { type: "boolean", alias: "y", description: "Ask nothing: take the defaults, and pair no phone" } },
  async run({ yes }) {
    need("posix-shells", "`tollgate setup`");
    handOverToNewer();
    if (!yes && !(canAskPerson() && isTerminal(0) && isTerminal(1))) {
      throw new Fault(
        "setup has questions for you, but there is no terminal of yours to ask them on",
        "Run it in your own terminal, or add --yes to take the defaults.",
      );
    }
    const { config, fault } = gateState();
    if (fault) throw new Fault(`nothing was changed: ${fault}`);
    const planFor = ({ preset, underRun }: Answers): Plan =>
      planInstall({
        preset: presetChange(config, preset),
        shell: true,
        agents: AGENTS.filter(isInstalled),
        choices: { underRun, declinedRun: underRun.length < terminalAgents().length },
      });

    let answers = defaults(config);
    printLines(describeSetup(planFor(answers)));
    if (!yes) {
      answers = await askPerson(config, answers).catch(() => {
        throw new Fault("nothing was changed");
      });
    }
    if (presetChange(config, answers.preset))
      await askIfInsideAgent("changes the preset, which decides what goes out unasked");
    // It is planned afresh, since the user's files may have changed while they were thinking.
    const plan = planFor(answers);
    applyPlan(plan);
    const policy = answers.preset
      ? "Routine work, such as a push to your own branch, goes out unasked."
      : "There is no preset, so only your own rules let a push through unasked.";
    printLines([`Done. ${policy}`, ...activations(plan)].flatMap((line) => wrapped("", line)));
    if (answers.phone) {
      await pairPhone({ server: answers.phone }).catch((error: unknown) =>
        out.warn(errorText(error), "To try again, run `tollgate phone`."),
      );
    }
    out.log(await proveGate(!yes));
    const caller = identifyCaller();
    warnAbout(await findingsFor("setup", { state: gateState(caller), caller }));
    printLines(wrapped("", nextStep(answers)));
  },
});
