/** `tollgate complete <words>`, for the completion scripts: what the last word may become. */

import { commandText } from "../ask/question";
import { pendingRequests } from "../ask/requests";
import { AGENTS } from "../known-agents/all-agents";
import { printable } from "../os/text";
import { DECISIONS } from "../policy/decide";
import { ADMIN_PATTERN, knownPatterns, watchedTools } from "../policy/patterns";
import { PRESETS } from "../policy/presets";
import { tryConfig } from "../settings/config";
import { listCommands, loadCommand } from "./all-commands";
import type { CliCommand } from "./command";
import { SCRIPTS } from "./completion-scripts";
import { write } from "./output";

type Offer = readonly [word: string, description?: string];

const HELP: Offer = ["--help", "Show help"];

function plain(words: readonly string[]): Offer[] {
  return words.map((word) => [word]);
}

function hookedAgents(): Offer[] {
  return plain(AGENTS.map(({ name }) => name));
}

function tools(): Offer[] {
  return plain(watchedTools(tryConfig().watching));
}

/** By the name of an option or operand, or of the command whose further words they are. */
const VALUES: Readonly<Record<string, () => Offer[]>> = {
  id: () => pendingRequests().map((request) => [request.id, commandText(request)]),
  pattern: () => [
    ...knownPatterns(tryConfig().config.watch).map(({ id, summary }): Offer => [id, summary]),
    [ADMIN_PATTERN],
  ],
  decision: () => plain(DECISIONS),
  preset: () => plain(PRESETS),
  shell: () => plain(Object.keys(SCRIPTS)),
  run: () => plain(AGENTS.map(({ name }) => name)),
  agent: hookedAgents,
  agents: hookedAgents,
  explain: tools,
  exec: tools,
};

function offersOf(name: string, { args = {}, rest }: CliCommand, typed: readonly string[], current: string): Offer[] {
  const operands = Object.keys(args).filter((key) => args[key]?.type === "positional");
  const flags = Object.keys(args).filter((key) => !operands.includes(key));
  const valueFlag = (word = ""): string | undefined =>
    flags.find(
      (key) =>
        args[key]?.type !== "boolean" && [`--${key}`, `-${(args[key] as { alias?: string }).alias}`].includes(word),
    );
  const values = (key: string): Offer[] => VALUES[key]?.() ?? [];

  const given = typed.filter((word, index) => !word.startsWith("-") && !valueFlag(typed[index - 1])).length;
  if (rest?.required && given > operands.length) return [];
  const awaited = valueFlag(typed.at(-1));
  if (awaited) return values(awaited);
  const [lead = ""] = current.split("=");
  const attached = lead === current ? undefined : valueFlag(lead);
  if (attached) return values(attached).map(([word, description]) => [`${lead}=${word}`, description]);

  const options = [...flags.map((key): Offer => [`--${key}`, args[key]?.description]), HELP];
  if (current.startsWith("-")) return options;
  const operand = operands[given] ?? (rest?.after && typed.includes(`--${rest.after}`) ? rest.after : name);
  if (operand === "directory") return [];
  const offers = values(operand);
  return offers.length > 0 ? offers : options;
}

async function offersFor([name, ...typed]: readonly string[], current: string): Promise<Offer[]> {
  if (name === undefined && current.startsWith("-")) return [HELP, ["--version", "Print the version"]];
  if (name === undefined || name === "help") return listCommands();
  const command = await loadCommand(name);
  return command ? offersOf(name, command, typed, current) : [];
}

export async function printOffers(words: readonly string[]): Promise<void> {
  const current = words.at(-1) ?? "";
  for (const [word, description] of await offersFor(words.slice(0, -1), current)) {
    // bash puts a word on the command line as it is.
    if (!word.startsWith(current) || !/^[\w.:=+-]+$/.test(word)) continue;
    write(description ? `${word}\t${printable(description)}\n` : `${word}\n`);
  }
}
