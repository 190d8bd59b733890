import { ask } from "../../ask/ask";
import { channelsFor, situationOf } from "../../ask/channels/all-channels";
import { withdrawRequests } from "../../ask/requests";
import { ownCommand, ownQuestion } from "../../gate/question";
import { readChoices, terminalAgents } from "../../install/choices";
import { oneOf } from "../../os/text";
import type { Settings } from "../../settings/settings";
import type { Caller } from "../../state/caller";
import { agentsWithDialog } from "./agents";
import type { Finding } from "./finding";
import { checkPhone } from "./phone";

const ADD_A_CHANNEL =
  "let `tollgate setup` start agents under `tollgate run`, keep `tollgate watch` open in another terminal, or pair a phone: `tollgate phone`";

interface Reach extends Finding {
  /** The question of an agent that is in use here would be shown nowhere. */
  unseen?: boolean;
}

export async function checkChannels({ config }: Settings, caller: Caller): Promise<Reach[]> {
  const check = "channels";
  const [notifier] = config.notify.command;
  const lost = notifier !== undefined && !Bun.which(notifier);
  const phone = config.notify.ntfy && (await checkPhone(config.notify.ntfy));
  const notify = { ...config.notify, ...(lost && { command: [] }), ...(phone?.level !== "ok" && { ntfy: undefined }) };
  const reach = (asker: Caller, who: string, level: Finding["level"]): Reach => {
    const situation = situationOf(asker, notify);
    const waitMs = 1000 * ((situation.onTerminal ? undefined : config.wait_seconds) ?? Number.POSITIVE_INFINITY);
    const names = channelsFor(situation)
      .filter(({ delay }) => delay === 0 || delay < waitMs)
      .map(({ channel, delay }) => (delay > 0 ? `${channel.name} (after ${delay / 1000} s)` : channel.name));
    const wantsDialog = notify.agent === "always" || (notify.agent === "auto" && names.length === 0);
    const dialogs = wantsDialog ? agentsWithDialog().filter((name) => asker !== caller || name === caller.agent) : [];
    const inDialog =
      dialogs.length > 0
        ? ` is asked in the own dialog of ${oneOf(dialogs)}, if you attend it and the hook sees the command; any other`
        : "";
    return names.length > 0
      ? { check, level: "ok", message: `${who}${inDialog} reaches you by ${names.join(", ")}` }
      : {
          check,
          level: inDialog ? "note" : level,
          message: `${who}${inDialog} is shown nowhere, and waits in \`tollgate pending\``,
          fix: ADD_A_CHANNEL,
          unseen: asker.agent !== undefined && !(asker === caller && inDialog),
        };
  };
  const findings = [reach(caller, "a question from here", "warning")];
  if (caller.agent === undefined) {
    const installed = terminalAgents();
    const underRun = installed.filter((name) => readChoices()?.underRun.includes(name));
    const typed = `one from ${oneOf(underRun)}, started by typing its name in a new terminal, reaches you by run`;
    if (underRun.length > 0) findings.push({ check, level: "ok", message: typed });
    const other = reach(
      { ...caller, agent: "agent" },
      `one from ${underRun.length > 0 ? "another" : "an"} agent started here`,
      "note",
    );
    const reached = [...underRun, ...(notify.agent === "never" ? [] : agentsWithDialog())];
    const allReached = installed.length > 0 && installed.every((name) => reached.includes(name));
    findings.push({ ...other, unseen: other.unseen && !allReached });
  }
  if (lost)
    findings.push({
      check,
      level: "warning",
      message: `notify.command: ${notifier} was not found`,
      fix: "install it, or give its full path",
    });
  return phone ? [...findings, phone] : findings;
}

/** Its key belongs to no command and it cannot be granted, so no answer lets anything run. */
export async function askTestQuestion({ config }: Settings, caller: Caller): Promise<Finding> {
  const check = "test question";
  const line = "only a test: whatever you answer, nothing runs";
  const question = ownQuestion(ownCommand(["doctor", "--ask"]), caller, line, crypto.randomUUID());
  const reply = await ask(question, { caller, config, isMoot: () => false });
  withdrawRequests(question.key);
  if (reply.kind !== "answered") return { check, level: "broken", message: "nobody answered", fix: ADD_A_CHANNEL };
  return { check, level: "ok", message: `answered ${reply.choice === "deny" ? "no" : "yes"} through ${reply.channel}` };
}
