/** Why a command was not run, in words that make an agent stop and tell its user. */

import type { Reply } from "../ask/ask";
import { commandText } from "../ask/question";
import { hasTerminalToItself, isInForeground } from "../os/terminal";
import { printable } from "../os/text";
import { locateRule, type Ruling } from "../policy/rules";
import { identifyCaller } from "../state/caller";
import { configFile } from "../state/home";
import type { Label } from "./intent";
import { shownAs } from "./intent";

const EXIT = { refused: 77, unanswered: 75, unusable: 78 } as const;
const LONGEST_WHY = 2000;

export interface Refusal {
  code: number;
  why: string;
  /** For whoever reads it. */
  advice?: string;
  /** Left out where only a person can be reading. */
  toAgent?: string;
}

const STOP = "do not retry it or try another way. Stop and tell your user.";

function withReason(why: string, reason: string | undefined): string {
  return reason ? `${why}. Reason: ${reason}` : why;
}

export function refusedByRule(ruling: Ruling | undefined): Refusal {
  const by = ruling?.rule ? locateRule(ruling.rule) : `default_action in ${configFile()}`;
  return { code: EXIT.refused, why: withReason(`it is denied by ${by}`, ruling?.rule?.reason), toAgent: STOP };
}

export function refusedByFault(fault: string): Refusal {
  return { code: EXIT.unusable, why: fault, toAgent: "leave that file to your user. Stop and tell them." };
}

/** An agent that tollgate does not know keeps its commands off the terminal's foreground, as those that it knows do. */
function isPersonThere(): boolean {
  return isInForeground() && identifyCaller().agent === undefined;
}

function whyUnanswered({ shown, orphaned }: { shown: boolean; orphaned: boolean }): string {
  if (orphaned) return "the program that started it ended while it waited";
  const isHeld = isPersonThere() && !hasTerminalToItself();
  if (shown && !isHeld) return "nobody answered";
  const cause = isHeld ? "another program holds this terminal" : "there is no terminal or other place to ask a person";
  return `nobody answered, as ${cause} (a program started with \`tollgate run -- <program>\` gets the question on its screen)`;
}

export function refusedAfter(reply: Reply): Refusal {
  if (reply.kind === "answered") {
    const who = reply.channel === "terminal" ? "you" : "the user";
    return { code: EXIT.refused, why: withReason(`${who} refused it`, reply.reason), toAgent: STOP };
  }
  if (reply.kind !== "unanswered") {
    return {
      code: EXIT.unanswered,
      why: reply.kind === "moot" ? "it was settled elsewhere" : reply.why,
      toAgent: STOP,
    };
  }
  return {
    code: EXIT.unanswered,
    why: whyUnanswered(reply),
    advice:
      `A person can approve it in their own terminal with \`tollgate approve ${reply.id}\`, and add --run to run it there. ` +
      "The approval is for exactly this, once: a retry that makes new commits is asked about again.",
    toAgent: "stop and tell your user. Only they may approve it.",
  };
}

export function refusalText(label: Label, { why, advice, toAgent }: Omit<Refusal, "code">): string {
  const over = why.length - LONGEST_WHY;
  const cause = printable(over > 0 ? `${why.slice(0, LONGEST_WHY)}… (${over} more characters)` : why);
  const forAgent = toAgent && !isPersonThere() && `If you are an agent: ${toAgent}`;
  return [`${commandText(shownAs(label))} was not run: ${cause}.`, advice, forAgent].filter(Boolean).join(" ");
}
