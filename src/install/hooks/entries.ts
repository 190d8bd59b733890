/** tollgate's entries in the text of an agent's settings. A text is undefined where there is no file. */
import { getNodeValue, type Node } from "jsonc-parser";
import { commandsFor, exampleTools } from "../../agents/registered";
import type { Agent, JsonSettings } from "../../known-agents/agent";
import { CHECK_SECONDS } from "../../known-agents/common";
import { asBytes } from "../../os/dotfiles";
import { Fault } from "../../os/errors";
import { append, cutOut, member, readTree } from "../../settings/json-edit";
import { inHome } from "../../state/home";

/** Among the things that were `made`, beside the names of members. */
const FILE = "(file)";
const ROOT = "(root)";
const EMPTY = "{}\n";

/** The handlers of an event, whether its list holds them directly or in groups. */
function handlers(root: Node | undefined, event: string): Node[] {
  const list = member(member(root, "hooks"), event);
  return (list?.children ?? []).flatMap((entry) => member(entry, "hooks")?.children ?? [entry]);
}

function isOurPlugin(text: string, { name }: Agent): boolean {
  return text.startsWith("// Written by `tollgate") && text.includes(` hook ${name}`);
}

/** `made` lists what had to be created around the entries, so that removing them leaves the very same text. */
export function withHooks(
  file: string,
  before: string | undefined,
  agent: Agent,
  command: string,
): { after: string; made: string[] } {
  const { registration } = agent;
  if (typeof registration !== "function") {
    const { after, made } = withEntries(file, before, registration, command);
    // An agent that wants its hooks activated would stop running one that has changed.
    return { after: agent.activation ? after : withTimeToAsk(file, after, registration, command), made };
  }
  if (before && !isOurPlugin(before, agent))
    throw new Fault(`${file} was not written by tollgate`, "Rename it, then try again.");
  return { after: asBytes(registration(command, inHome("bin"))), made: [] };
}

/** Version 0.2.0 gave the hook for shell commands too little time to wait for a person. A timeout that the user chose stays. */
function withTimeToAsk(
  file: string,
  text: string,
  { handlers: wanted, unitMs }: JsonSettings,
  command: string,
): string {
  const inUnits = (seconds: number): number => (seconds * 1000) / unitMs;
  let after = text;
  for (const { event, seconds } of wanted) {
    const ours = handlers(readTree(file, after), event).filter(
      (each) => member(each, "command")?.value === asBytes(command),
    );
    const timeouts = ours.flatMap((each) => member(each, "timeoutSec") ?? member(each, "timeout") ?? []);
    for (const { value, offset, length } of timeouts.toReversed()) {
      if (value === inUnits(CHECK_SECONDS))
        after = after.slice(0, offset) + inUnits(seconds) + after.slice(offset + length);
    }
  }
  return after;
}

/** Adds only what is missing, which also brings an older registration up to date. */
function withEntries(
  file: string,
  before: string | undefined,
  settings: JsonSettings,
  command: string,
): { after: string; made: string[] } {
  let after = before ?? "";
  const made = before === undefined ? [FILE] : [];
  if (!readTree(file, after)) {
    after += /\/\/.*$/.test(after) ? `\n${EMPTY}` : EMPTY;
    made.push(ROOT);
  }
  const at = (...path: string[]): Node | undefined => path.reduce(member, readTree(file, after));
  const provide = (path: string[], name: string, value: unknown, type: Node["type"]): void => {
    if (!at(...path, name)) {
      after = append(after, at(...path) as Node, value, name);
      made.push(name);
    }
    if (at(...path, name)?.type !== type)
      throw new Fault(`${file}: ${name} must be a JSON ${type}`, "Repair the file, then try again.");
  };

  if (at()?.type !== "object") throw new Fault(`${file} must hold a JSON object`, "Repair the file, then try again.");
  for (const [name, value] of Object.entries(settings.required ?? {})) provide([], name, value, "number");
  provide([], "hooks", {}, "object");
  for (const handler of settings.handlers) {
    const { event } = handler;
    provide(["hooks"], event, [], "array");
    const isSent = (tool: string): boolean =>
      commandsFor(getNodeValue(at() as Node), event, tool).some(({ hook }) => hook.command === asBytes(command));
    if (!exampleTools(handler).every(isSent))
      after = append(after, at("hooks", event) as Node, settings.entry(handler, command));
  }
  return { after, made };
}

/** What the user has put into something that tollgate made stays, and so does that thing. */
export function withoutHooks(
  file: string,
  before: string,
  agent: Agent,
  command: string,
  made: readonly string[],
): string | undefined {
  const { registration } = agent;
  if (typeof registration === "function") return isOurPlugin(before, agent) ? undefined : before;
  let after = before;
  const at = (...path: string[]): Node | undefined => path.reduce(member, readTree(file, after));
  const dropIfMade = (...path: string[]): void => {
    const node = at(...path);
    if (node && made.includes(path.at(-1) ?? "") && !node.children?.length) after = cutOut(after, node);
  };

  for (const event of [...new Set(registration.handlers.map(({ event }) => event))].reverse()) {
    const ours = () => handlers(at(), event).find((each) => member(each, "command")?.value === asBytes(command));
    for (let handler = ours(); handler; handler = ours()) {
      const list = handler.parent;
      const isAloneInGroup = list?.children?.length === 1 && list.parent?.children?.[0]?.value === "hooks";
      after = cutOut(after, isAloneInGroup ? (list.parent?.parent as Node) : handler);
    }
    dropIfMade("hooks", event);
  }
  dropIfMade("hooks");
  const isInUse = made.includes("hooks") && at("hooks");
  if (!isInUse) for (const name of Object.keys(registration.required ?? {})) dropIfMade(name);
  if (made.includes(ROOT) && at()?.length === 2) after = after.replace(/\{\}\n?$/, "");
  return made.includes(FILE) && after === "" ? undefined : after;
}
