/** Which of an agent's events and tools its settings send to tollgate's hook, whoever wrote them. */
import { parse } from "jsonc-parser";
import * as v from "valibot";
import { attempt } from "../../os/errors";
import { readText } from "../../os/files";
import { type Handler, type Protocol, settingsFile } from "./protocol";

const CommandSchema = v.looseObject({
  command: v.string(),
  timeout: v.optional(v.number()),
  timeoutSec: v.optional(v.number()),
});
const GroupSchema = v.object({ matcher: v.nullish(v.string()), hooks: v.optional(v.array(v.unknown())) });

export interface Registered {
  hook: v.InferOutput<typeof CommandSchema>;
  matcher?: string;
  /** Its place in the event's list, and in its group. */
  position: [number, number];
}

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

/** Undefined if the file is missing or cannot be read. */
export function readJson(file: string): unknown {
  return attempt(() => parse(readText(file) ?? ""));
}

export function registeredFor(protocol: Protocol, event: string, tool: string): Registered[] {
  const ours = new RegExp(`tollgate\\S* hook ${protocol.name}`);
  return commandsFor(readJson(settingsFile(protocol)), event, tool).filter(({ hook }) => ours.test(hook.command));
}
