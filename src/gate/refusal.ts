/** Says that a command was not run, why, and what to do about it. */

import type { Reply } from "../ask/ask";
import { commandText } from "../ask/question";
import type { Question } from "../ask/requests";
import { writeAll } from "../os/output";
import { hasTerminalToItself, isInForeground } from "../os/terminal";
import { printable } from "../os/text";
import { locateRule, type Ruling } from "../policy/rules";
import type { Harm } from "../recognise/vocabulary";
import { identifyCaller } from "../state/caller";
import { configFile } from "../state/home";
import { type Intent, shownAs } from "./intent";

export const EXIT = { refused: 77, unanswered: 75, unusable: 78 } as const;
const LONGEST_TEXT = 2000;
const SHOWN_HARMS = 5;

/** `advice` and `toAgent` may have several lines, so any foreign text in them must have been made printable. */
export interface Refusal {
  code: number;
  why: string;
  /** This is said to a person and to an agent alike. */
  advice?: string;
  /** Left out where only a person can be reading. */
  toAgent?: string;
}

const STOP = "do not retry it or try another way.\nStop and tell your user.";

function oneLine(text: string): string {
  const over = text.length - LONGEST_TEXT;
  return printable(over > 0 ? `${text.slice(0, LONGEST_TEXT)}… (${over} more characters)` : text);
}

/** A reason usually says what to do instead, so the agent is told to follow it and not to stop. */
function refusal(why: string, reason: string | undefined, toAgent: string): Refusal {
  if (!reason) return { code: EXIT.refused, why, toAgent: STOP };
  return { code: EXIT.refused, why, advice: `Reason: ${oneLine(reason)}`, toAgent };
}

export function refusedByRule(ruling: Ruling | undefined): Refusal {
  const by = ruling?.rule ? locateRule(ruling.rule) : `default_action in ${configFile()}`;
  const toAgent =
    "do not retry it or work around the rule.\nIf the reason says what to do instead, do that. If not, tell your user.";
  return refusal(`it is denied by ${by}`, ruling?.rule?.reason, toAgent);
}

export function refusedByFault(fault: string, ...fixes: string[]): Refusal {
  const advice = [...fixes, "Until that is put right, tollgate refuses the commands that it watches."];
  return {
    code: EXIT.unusable,
    why: fault,
    advice: advice.map(oneLine).join("\n"),
    toAgent: "leave that file to your user. Stop and tell them.",
  };
}

/** An agent that tollgate does not know keeps its commands off the terminal's foreground, as those that it knows do. */
function isPersonThere(): boolean {
  return isInForeground() && identifyCaller().agent === undefined;
}

function whyUnanswered({ shown, orphaned }: { shown: boolean; orphaned: boolean }): { why: string; hint?: string } {
  if (orphaned) return { why: "the program that started it ended while it waited" };
  const isHeld = isPersonThere() && !hasTerminalToItself();
  if (shown && !isHeld) return { why: "nobody answered" };
  const cause = isHeld ? "another program holds this terminal" : "there was no terminal or other place to ask in";
  const hint = "To see a program's questions, start it with `tollgate run -- <program>`.";
  return { why: `nobody answered, as ${cause}`, hint };
}

export function refusedAfter(reply: Reply): Refusal {
  if (reply.kind === "answered") {
    const who = reply.channel === "terminal" ? "you" : "the user";
    const toAgent = "that reason is your user's own instruction, so act on it.\nDo not repeat the command unchanged.";
    return refusal(`${who} refused it`, reply.reason, toAgent);
  }
  if (reply.kind !== "unanswered") {
    const why = reply.kind === "obsolete" ? "it was settled elsewhere" : reply.why;
    return { code: EXIT.unanswered, why, toAgent: STOP };
  }
  const { why, hint } = whyUnanswered(reply);
  const advice = [
    `A person can approve it in their own terminal: \`tollgate approve ${reply.id}\``,
    "Then run the command again within an hour.",
    `To approve and run it in one step: \`tollgate approve ${reply.id} --run\``,
    ...(hint ? [hint] : []),
  ];
  const toAgent = "stop and tell your user. Only they may approve it.";
  return { code: EXIT.unanswered, why, advice: advice.join("\n"), toAgent };
}

/** A push's secrets are listed in the order of their commits, so the first names the commit to go back to. */
function howToRemoveSecret(harms: readonly Pick<Harm, "kind" | "text">[]): string[] {
  const first = harms.find(({ kind }) => kind === "secret");
  const commit = /commit ([0-9a-f]{7})\)?$/.exec(first?.text ?? "")?.[1];
  if (!commit) return [];
  return [
    "Removing the secret in a later commit is not enough, as git sends both.",
    "To make one clean commit out of that commit and those after it:",
    `1. Run \`git reset --soft ${commit}~\`.`,
    "2. Delete the secret from its file. Or leave the whole file out:",
    "   `git rm --cached <file>; echo <file> >>.gitignore; git add .gitignore`",
    "3. Run `git commit -a`.",
  ];
}

/** Whoever ran the command did not see the question, and cannot mend what it was about without being told. */
export function withHarms(refused: Refusal, { operations = [] }: Pick<Question, "operations">): Refusal {
  const harms = operations.flatMap((operation) => operation.harms ?? []);
  if (harms.length === 0) return refused;
  const texts = [...new Set(harms.map(({ text }) => `Harm: ${oneLine(text)}`))].slice(0, SHOWN_HARMS);
  const steps = howToRemoveSecret(harms);
  const advice = [...texts, ...steps, refused.advice].filter(Boolean).join("\n");
  const whoseSteps =
    steps.length > 0 ? "\nTake the steps above only when your user asks you to remove the secret." : "";
  return { ...refused, advice, toAgent: refused.toAgent && refused.toAgent + whoseSteps };
}

/** Several lines, all safe to print. */
export function refusalText(intent: Intent, { why, advice, toAgent }: Omit<Refusal, "code">): string {
  const forAgent = toAgent && !isPersonThere() && `If you are an agent: ${toAgent}`;
  const more = [advice, forAgent].flatMap((text) => (text ? text.split("\n") : []));
  const lines = [`Why: ${oneLine(why)}.`, ...more.map(printable)];
  return [`tollgate: ${commandText(shownAs(intent))} was not run.`, ...lines.map((line) => `  ${line}`)].join("\n");
}

export function printRefusal(intent: Intent, refused: Refusal): void {
  writeAll(2, `${refusalText(intent, refused)}\n`);
}
