/** Registering the hooks and taking them out. Each is planned first, so that a bad file stops it before any change. */

import * as v from "valibot";
import { exampleTools, registeredFor } from "../../agents/registered";
import { type Agent, settingsFile } from "../../known-agents/agent";
import { AGENTS } from "../../known-agents/all-agents";
import {
  applyEdit,
  checkWritable,
  type Edit,
  missingDirectories,
  plannedRemoval,
  readDotfile,
  removeIfEmpty,
  writeDotfile,
} from "../../os/dotfiles";
import { attempt } from "../../os/errors";
import { readText, remove } from "../../os/files";
import { warnOnFailure } from "../../os/output";
import { isPresent } from "../../os/quick-files";
import { shellWord } from "../../os/text";
import { inHome } from "../../state/home";
import { installedBinary } from "../../state/installation";
import { readRecord, writeRecord } from "../../state/records";
import { withHooks, withoutHooks } from "./entries";

/** Notes which files were changed and what was added to them, since CODEX_HOME and the like may differ at `uninstall`. */
const PlacesSchema = v.object({
  version: v.literal(1),
  files: v.record(
    v.string(),
    v.object({ agent: v.string(), made: v.array(v.string()), directories: v.array(v.string()) }),
  ),
});

export interface HookAddition extends Edit {
  after: string;
  agent: Agent;
  made: string[];
}

function placesFile(): string {
  return inHome("hooks.json");
}

function readPlaces(): v.InferOutput<typeof PlacesSchema>["files"] {
  const consequence = "hooks are looked for only in the agents' usual settings files";
  return warnOnFailure(consequence, () => readRecord(PlacesSchema, placesFile()))?.files ?? {};
}

/** The hook names tollgate by its path, since the agent that needs the hook most has no shims on its PATH. */
export function hookCommand({ name }: Agent): string {
  return `${shellWord(installedBinary())} hook ${name}`;
}

/** `partly` is an older registration, which leaves some tools out. A hook that was written by hand counts too. */
export function howRegistered(agent: Agent): "not" | "partly" | "fully" {
  const { registration } = agent;
  if (typeof registration === "function") {
    const text = attempt(() => readText(settingsFile(agent))) ?? "";
    return text === registration(hookCommand(agent), inHome("bin"))
      ? "fully"
      : text.includes(` hook ${agent.name}`)
        ? "partly"
        : "not";
  }
  const sent = registration.handlers.map((handler) =>
    exampleTools(handler).every((tool) => registeredFor(agent, handler.event, tool).length > 0),
  );
  return sent.every(Boolean) ? "fully" : sent[0] ? "partly" : "not";
}

/** Whether tollgate once put the hook into the agent's settings, whatever has become of it. */
export function wasRegistered({ name }: Agent): boolean {
  return Object.values(readPlaces()).some(({ agent }) => agent === name);
}

export function isInstalled({ name, aliases, directory }: Agent): boolean {
  return isPresent(directory()) || [name, ...aliases].some((program) => Bun.which(program));
}

export function planHooks(agents: readonly Agent[]): HookAddition[] {
  return agents.map((agent) => {
    const file = settingsFile(agent);
    const before = readDotfile(file);
    const { after, made } = withHooks(file, before, agent, hookCommand(agent));
    if (after !== before) checkWritable(file, "make it writable, or add the hook where the file comes from");
    return { agent, file, before, after, made };
  });
}

export function addHooks(additions: readonly HookAddition[]): void {
  const files = readPlaces();
  for (const { agent, file, before, after, made } of additions) {
    if (after === before) continue;
    files[file] = {
      agent: agent.name,
      made: [...new Set([...(files[file]?.made ?? []), ...made])],
      directories: [...missingDirectories(file), ...(files[file]?.directories ?? [])],
    };
    writeRecord(placesFile(), { version: 1, files });
    writeDotfile(file, after);
  }
}

export function planHookRemoval(): Edit[] {
  const places = readPlaces();
  return AGENTS.flatMap((agent) => {
    const known = Object.keys(places).filter((file) => places[file]?.agent === agent.name);
    return [...new Set([...known, settingsFile(agent)])].flatMap((file) => {
      const before = known.includes(file) ? readDotfile(file) : attempt(() => readDotfile(file));
      // A file that tollgate is not in need not be valid.
      if (!before?.includes(` hook ${agent.name}`)) return [];
      const after = withoutHooks(file, before, agent, hookCommand(agent), places[file]?.made ?? []);
      return plannedRemoval({ file, before, after }, "hook", typeof agent.registration === "function" ? "" : "{}\n");
    });
  });
}

export function removeHooks(edits: readonly Edit[]): void {
  edits.forEach(applyEdit);
  for (const { directories } of Object.values(readPlaces())) directories.forEach(removeIfEmpty);
  remove(placesFile());
}
