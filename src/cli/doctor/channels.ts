import { ask } from "../../ask/ask";
import { channelsFor, situationOf } from "../../ask/channels/all-channels";
import { withdrawRequests } from "../../ask/queue";
import { ownCommand, ownQuestion } from "../../gate/question";
import { readChoices, terminalAgents } from "../../install/choices";
import { oneOf } from "../../os/text";
import type { Config } from "../../policy/config";
import type { Settings } from "../../settings/settings";
import type { Caller } from "../../state/caller";
import { agentsWithDialog } from "./agents";
import type { Finding } from "./finding";
import { checkPhone } from "./phone";

const check = "channels";
const ADD_A_CHANNEL =
  "start agents with `tollgate run -- <agent>`, keep `tollgate watch` open in another terminal, or pair a phone with `tollgate phone`";

/** Where each channel puts a question, in words that need no manual. */
const PLACES: Readonly<Record<string, string>> = {
  terminal: "in the terminal",
  run: "on the agent's screen",
  watch: "in `tollgate watch`",
  "notify.command": "through your notify.command",
  desktop: "in a desktop dialog",
  tmux: "in a tmux popup",
  phone: "on your phone",
};

function placesFor(asker: Caller, config: Config): string[] {
  const situation = situationOf(asker, config.notify);
  const waitMs = 1000 * ((situation.onTerminal ? undefined : config.wait_seconds) ?? Number.POSITIVE_INFINITY);
  return channelsFor(situation)
    .filter(({ delay }) => delay === 0 || delay < waitMs)
    .map(({ channel, delay }) => `${PLACES[channel.name]}${delay > 0 ? ` after ${delay / 1000} s` : ""}`);
}

function shownIn(whose: string, places: readonly string[], level: Finding["level"]): Finding {
  if (places.length > 0)
    return { check, level: "ok", message: `questions about ${whose} appear ${places.join(", and ")}` };
  const message = `questions about ${whose} are shown nowhere, and wait for you in \`tollgate pending\``;
  return { check, level, message, fix: ADD_A_CHANNEL };
}

/** The agents that would show the question in their own permission dialog. */
function usingDialog({ notify }: Config, otherPlaces: readonly string[]): string[] {
  const isWanted = notify.agent === "always" || (notify.agent === "auto" && otherPlaces.length === 0);
  return isWanted ? agentsWithDialog() : [];
}

function inDialog(agent: string): Finding {
  const message = `${agent} shows the question in its own permission dialog, if its hook can see the command`;
  return { check, level: "ok", message };
}

function checkInsideAgent(caller: Caller, config: Config): Finding[] {
  const places = placesFor(caller, config);
  const dialogs = usingDialog(config, places).filter((name) => name === caller.agent);
  if (dialogs.length === 0) return [shownIn("this agent's commands", places, "warning")];
  return [...dialogs.map(inDialog), shownIn("its other commands", places, "note")];
}

/** For a person's terminal: their own commands, and those of an agent that they might start there. */
function checkOutsideAgent(caller: Caller, config: Config): Finding[] {
  const installed = terminalAgents();
  const underRun = installed.filter((name) => readChoices()?.underRun.includes(name));
  const places = placesFor({ ...caller, agent: "agent" }, config);
  const dialogs = usingDialog(config, places).filter((name) => !underRun.includes(name));
  const covered = [...underRun, ...dialogs];
  const isEnough = installed.length > 0 && installed.every((name) => covered.includes(name));
  const onScreen = `${oneOf(underRun)} shows questions on its own screen when you type its name in a new terminal`;
  return [
    shownIn("commands typed here", placesFor(caller, config), "note"),
    ...(underRun.length > 0 ? [{ check, level: "ok", message: onScreen } as const] : []),
    ...dialogs.map(inDialog),
    shownIn(
      covered.length > 0 ? "other agents' commands" : "an agent's commands",
      places,
      isEnough ? "note" : "warning",
    ),
  ];
}

/** Whether `findings` say that an agent in use here could ask a question which nobody sees. */
export function hasUnseenQuestions(findings: readonly Finding[]): boolean {
  return findings.some(({ level, fix }) => level === "warning" && fix === ADD_A_CHANNEL);
}

export async function checkChannels({ config }: Settings, caller: Caller): Promise<Finding[]> {
  const [notifier] = config.notify.command;
  const isLost = notifier !== undefined && !Bun.which(notifier);
  const phone = config.notify.ntfy && (await checkPhone(config.notify.ntfy));
  const working = {
    ...config.notify,
    ...(isLost && { command: [] }),
    ...(phone?.level !== "ok" && { ntfy: undefined }),
  };
  const lost: Finding = {
    check,
    level: "warning",
    message: `${notifier}, the program in notify.command, was not found`,
    fix: "install it, or give its full path",
  };
  return [
    ...(caller.agent === undefined ? checkOutsideAgent : checkInsideAgent)(caller, { ...config, notify: working }),
    ...(isLost ? [lost] : []),
    ...(phone ? [phone] : []),
  ];
}

/** The test question belongs to no command and offers no grant, so no answer to it lets anything run. */
export async function askTestQuestion({ config }: Settings, caller: Caller): Promise<Finding> {
  const test = { check: "test question" };
  const line = "only a test: whatever you answer, nothing runs";
  const question = ownQuestion(ownCommand(["doctor", "--ask"]), caller, line, crypto.randomUUID());
  const reply = await ask(question, { caller, config, isObsolete: () => false });
  withdrawRequests(question.key);
  if (reply.kind !== "answered")
    return { ...test, level: "broken", message: "nobody answered the test question", fix: ADD_A_CHANNEL };
  return {
    ...test,
    level: "ok",
    message: `you answered ${reply.choice === "deny" ? "no" : "yes"} through ${reply.channel}`,
  };
}
