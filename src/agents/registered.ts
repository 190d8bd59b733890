/** Reads an agent's settings: which events and tools they send to tollgate's hook, and whether the agent would run it. */
import { parse } from "jsonc-parser";
import * as v from "valibot";
import { type Agent, type Handler, type Obstacle, type Registered, settingsFile } from "../known-agents/agent";
import { attempt } from "../os/errors";
import { readText } from "../os/files";
import { field } from "../recognise/tools/project";

const CommandSchema = v.looseObject({
  command: v.string(),
  timeout: v.optional(v.number()),
  timeoutSec: v.optional(v.number()),
});
const GroupSchema = v.object({ matcher: v.nullish(v.string()), hooks: v.optional(v.array(v.unknown())) });

/** For each alternative of a handler's matcher, the name of a tool that it stands for. */
export function exampleTools({ matcher = "" }: Handler): string[] {
  return matcher.replaceAll(".*", "any__tool").split("|");
}

function fits(matcher: string | null | undefined, tool: string): boolean {
  return !matcher || matcher === "*" || (attempt(() => new RegExp(matcher).test(tool)) ?? false);
}

/** The commands that parsed settings run before this tool, whether the event's list holds them directly or in groups. */
export function commandsFor(settings: unknown, event: string, tool: string): Registered[] {
  const schema = v.object({ hooks: v.object({ [event]: v.array(v.unknown()) }) });
  return (v.is(schema, settings) ? (settings.hooks[event] ?? []) : []).flatMap((group, outer) => {
    if (!v.is(GroupSchema, group) || !fits(group.matcher, tool)) return [];
    return (group.hooks ?? [group]).flatMap((hook, inner): Registered[] =>
      v.is(CommandSchema, hook) ? [{ hook, matcher: group.matcher ?? undefined, position: [outer, inner] }] : [],
    );
  });
}

/** Gives the value under these keys of a JSON or TOML file. An agent goes without a file that it cannot read, and so does this. */
export function setting(file: string, ...keys: string[]): unknown {
  const parseFile = file.endsWith(".toml") ? Bun.TOML.parse : parse;
  const root: unknown = attempt(() => parseFile(readText(file) ?? ""));
  return keys.reduce(field, root);
}

export function registeredFor(agent: Agent, event: string, tool: string): Registered[] {
  const ours = new RegExp(`tollgate\\S* hook ${agent.name}`);
  return commandsFor(setting(settingsFile(agent)), event, tool).filter(({ hook }) => ours.test(hook.command));
}

/** Why the agent would not run its hook if it were started in `here`, a canonical directory. */
export function obstacleFor(agent: Agent, here: string): Obstacle | undefined {
  const handlers = typeof agent.registration === "function" ? [] : agent.registration.handlers;
  const entries = handlers.flatMap((handler) =>
    exampleTools(handler).flatMap((tool) => registeredFor(agent, handler.event, tool)),
  );
  return agent.obstacle?.({ here, setting, entries });
}
