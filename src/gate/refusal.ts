/** Why a command was not run, in words that make an agent stop and tell its user. */

import type { Reply } from "../ask/ask";
import { commandText } from "../ask/question";
import { printable } from "../os/text";
import { locateRule, type Ruling } from "../policy/rules";
import { configFile } from "../state/home";
import type { Label } from "./intent";
import { shownAs } from "./intent";

const EXIT = { refused: 77, unanswered: 75, unusable: 78 } as const;

export interface Refusal {
  code: number;
  why: string;
  advice: string;
}

const STOP = "If you are an agent: do not retry it or try another way. Stop and tell your user.";

function withReason(why: string, reason: string | undefined): string {
  return reason ? `${why}. Reason: ${reason}` : why;
}

export function refusedByRule(ruling: Ruling | undefined): Refusal {
  const by = ruling?.rule ? locateRule(ruling.rule) : `default_action in ${configFile()}`;
  return { code: EXIT.refused, why: withReason(`it is denied by ${by}`, ruling?.rule?.reason), advice: STOP };
}

export function refusedByFault(fault: string): Refusal {
  return {
    code: EXIT.unusable,
    why: fault,
    advice: "If you are an agent: leave that file to your user. Stop and tell them.",
  };
}

export function refusedAfter(reply: Reply): Refusal {
  if (reply.kind === "answered") {
    return { code: EXIT.refused, why: withReason("the user refused it", reply.reason), advice: STOP };
  }
  if (reply.kind !== "unanswered") {
    return { code: EXIT.unanswered, why: "another run of the same command took over its request", advice: STOP };
  }
  return {
    code: EXIT.unanswered,
    why: reply.shown ? "nobody answered" : "nobody answered, as there is no terminal or other place to ask a person",
    advice:
      `A person can approve it in their own terminal with \`tollgate approve ${reply.id}\`; the same command then runs once. ` +
      "If you are an agent: stop and tell your user. Only they may approve it.",
  };
}

export function refusalText(label: Label, { why, advice }: Omit<Refusal, "code">): string {
  return `${commandText(shownAs(label))} was not run: ${printable(why)}. ${advice}`;
}
