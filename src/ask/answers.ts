/** What a person can answer, and how it is typed. Every channel uses these. */
import * as v from "valibot";
import { RuleSchema } from "../policy/config";
import { ScopeSchema } from "../state/permissions";

const CHOICES = ["once", "rest", "here", "session", "always", "deny"] as const;

export type Choice = (typeof CHOICES)[number];

export const KEYS: Readonly<Record<Choice, string>> = {
  once: "y",
  rest: "r",
  here: "b",
  session: "a",
  always: "always",
  deny: "n",
};

const WORDS: ReadonlyMap<string, Choice> = new Map([
  ...CHOICES.map((choice): [string, Choice] => [KEYS[choice], choice]),
  ["yes", "once"],
  ["rest", "rest"],
  ["branch", "here"],
  ["here", "here"],
  ["all", "session"],
  ["no", "deny"],
  ["", "deny"],
]);

/** An answer that the question shows, since it would do something. `covers` is safe to print. */
export const OfferSchema = v.object({ choice: v.picklist(CHOICES), key: v.string(), covers: v.string() });

/** What each yes would store. An answer that is absent here cannot be given. */
export const GivesSchema = v.object({
  once: v.array(ScopeSchema),
  rest: v.optional(v.object({ pid: v.number(), started: v.string(), scopes: v.array(ScopeSchema) })),
  here: v.optional(v.array(ScopeSchema)),
  session: v.optional(v.array(ScopeSchema)),
  always: v.optional(v.array(RuleSchema)),
});

export const AnswerSchema = v.object({
  choice: v.picklist(CHOICES),
  channel: v.string(),
  /** What the person said with a no. It goes to whoever ran the command. */
  reason: v.optional(v.string()),
});

export type Offer = v.InferOutput<typeof OfferSchema>;
export type Gives = v.InferOutput<typeof GivesSchema>;
export type Answer = v.InferOutput<typeof AnswerSchema>;
export type TypedAnswer = Omit<Answer, "channel">;

export const YES: Offer = { choice: "once", key: KEYS.once, covers: "once" };
export const NO: Offer = { choice: "deny", key: KEYS.deny, covers: "refuse (add a reason: n <why>)" };

/** `b: vat on origin, this session` */
export function offerText({ key, covers }: Offer): string {
  return `${key}: ${covers}`;
}

/** The question always ends in `[y/n/a]`, so those three are always answers. An `a` that can grant nothing is a `y`. */
export function canBeGiven(choice: Choice, { gives }: { gives: Gives }): boolean {
  return choice === "deny" || choice === "session" || gives[choice] !== undefined;
}

/** Undefined for a line that is no answer, so that the question is asked again. */
export function parseAnswer(line: string): TypedAnswer | undefined {
  const text = line.trim();
  const choice = WORDS.get(text.toLowerCase());
  if (choice) return { choice };
  const [start] = /^no?[\s,:]+/i.exec(text) ?? [];
  return start === undefined ? undefined : { choice: "deny", reason: text.slice(start.length) || undefined };
}

/** Reads the answers to one question. */
export function parserFor(question: { gives: Gives }): typeof parseAnswer {
  return (line) => {
    const answer = parseAnswer(line);
    return answer && canBeGiven(answer.choice, question) ? answer : undefined;
  };
}
