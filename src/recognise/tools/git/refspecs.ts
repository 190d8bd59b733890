import { type Config, isEnabled, value, values } from "./config";
import type { PushArguments } from "./push";
import { findRef, HEADS, type Refs, shortName, TAGS } from "./refs";
import { upstreamRemote } from "./remote";

export interface Refspec {
  /** Empty for a deletion. */
  source: string;
  /** Absent if it follows from the source. */
  destination?: string;
  force: boolean;
  /** A lone colon: only the branches that the remote has too. */
  matching?: boolean;
}

export const ANY_REF = "refs/*";

/** Every refspec that a push to `remote` uses: typed, implied by a flag, or taken from the config. */
export function refspecsOf(push: PushArguments, remote: string, config: Config, refs: Refs | undefined): Refspec[] {
  const configured = values(config, `remote.${remote}.push`);
  const typed = push.refspecs.flatMap((text) => mapped(text, configured, config, refs));
  const texts = [...typed, ...(push.all ? [":"] : []), ...(push.tags ? [`${TAGS}*`] : [])];
  const chosen = texts.length > 0 ? texts : configured;
  if (isMirror(push, remote, config)) {
    // A mirror widens the lone colon from all branches to all refs.
    return parseAll(chosen.length > 0 ? chosen.map((text) => text.replace(/^\+?:$/, ANY_REF)) : [ANY_REF]);
  }
  if (chosen.length > 0) return parseAll(chosen);
  return parseAll(push.plumbing ? [":"] : byDefault(remote, config, refs));
}

export function isMirror(push: PushArguments, remote: string, config: Config): boolean {
  return push.mirror || (push.refspecs.length === 0 && isEnabled(config, `remote.${remote}.mirror`));
}

/** `destination` with its `*` filled in from `name`, if `name` fits the pattern `source`. */
export function throughGlob(name: string, source: string, destination: string): string | undefined {
  const [before = "", after = ""] = source.split("*");
  if (name.length < source.length - 1 || !name.startsWith(before) || !name.endsWith(after)) return undefined;
  return destination.replace("*", () => name.slice(before.length, name.length - after.length));
}

/** A negative refspec (`^name`) only takes refs away, so leaving it out errs on the safe side. */
function parseAll(texts: readonly string[]): Refspec[] {
  return texts.filter((text) => !text.startsWith("^")).map(parse);
}

function parse(text: string): Refspec {
  const force = text.startsWith("+");
  const body = force ? text.slice(1) : text;
  if (body === ":") return { source: `${HEADS}*`, force, matching: true };
  const colon = body.lastIndexOf(":");
  // The all-zero object id deletes, like an empty source.
  const source = (colon < 0 ? body : body.slice(0, colon)).replace(/^(0{40}|0{64})$/, "");
  return {
    source: source === "@" ? "HEAD" : source,
    destination: colon < 0 ? undefined : body.slice(colon + 1),
    force,
  };
}

/** A ref that is typed without a destination gets one from the config's refspecs, and is forced if that refspec is. */
function mapped(text: string, configured: readonly string[], config: Config, refs: Refs | undefined): string[] {
  if (/^\+|:/.test(text)) return [text];
  if (!refs) return [text, ...configured];
  const name = findRef(text, refs)?.name;
  if (!name) return [text];
  const merge = followsUpstream(config) && name.startsWith(HEADS) && value(config, `branch.${shortName(name)}.merge`);
  const fallback = merge ? `${text}:${merge}` : text;
  for (const { source, destination, force } of parseAll(configured)) {
    if (!destination) continue;
    const target = source.includes("*") ? throughGlob(name, source, destination) : source === name && destination;
    if (!target) continue;
    const mapping = `${force ? "+" : ""}${name}:${target}`;
    return configured.some((entry) => entry.startsWith("^")) ? [mapping, fallback] : [mapping];
  }
  return [fallback];
}

function followsUpstream(config: Config): boolean {
  return /^(upstream|tracking)$/.test(value(config, "push.default") ?? "");
}

/** What `push.default` makes of a push that names no ref. */
function byDefault(remote: string, config: Config, refs: Refs | undefined): string[] {
  const mode = value(config, "push.default");
  if (mode === "matching") return [":"];
  if (!refs?.current) return [];
  const { name } = refs.current;
  const merge = value(config, `branch.${shortName(name)}.merge`);
  // `simple` refuses an upstream of another name. It is named all the same, for a line that changes the branch first.
  const toUpstream = mode !== "current" && remote === upstreamRemote(shortName(name), config);
  return [`${name}:${(toUpstream && merge) || name}`];
}

/** The local ref in which a fetch notes where `ref` stands on the remote, if there is such a ref. */
export function trackingRef(ref: string, fetchRefspecs: readonly string[]): string | undefined {
  const noted = parseAll(fetchRefspecs).map(({ source, destination }) =>
    source.includes("*") ? destination && throughGlob(ref, source, destination) : source === ref && destination,
  );
  // A mirror's fetch writes to the very refs that are pushed, which then say nothing of the remote.
  return noted.find((name) => name && name !== ref) || undefined;
}
