/** Registering the hooks and taking them out. Each is planned first, so that a bad file stops it before any change. */

import * as v from "valibot";
import { PROTOCOLS } from "../../agents/protocols/all-protocols";
import { type Protocol, settingsFile } from "../../agents/protocols/protocol";
import { exampleTools, registeredFor } from "../../agents/protocols/registered";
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
import { isPresent } from "../../os/quick-files";
import { shellWord } from "../../os/text";
import { inHome } from "../../state/home";
import { installedBinary } from "../../state/installation";
import { readRecord, writeRecord } from "../../state/records";
import { withHooks, withoutHooks } from "./entries";

/** What was written and made, by file. At `uninstall`, CODEX_HOME and the like may be others. */
const PlacesSchema = v.object({
  version: v.literal(1),
  files: v.record(
    v.string(),
    v.object({ agent: v.string(), made: v.array(v.string()), directories: v.array(v.string()) }),
  ),
});

export interface HookAddition extends Edit {
  after: string;
  protocol: Protocol;
  made: string[];
}

function placesFile(): string {
  return inHome("hooks.json");
}

function readPlaces(): v.InferOutput<typeof PlacesSchema>["files"] {
  return attempt(() => readRecord(PlacesSchema, placesFile()))?.files ?? {};
}

/** By its path, since the agent that needs the hook most has no shims on its PATH. */
export function hookCommand({ name }: Protocol): string {
  return `${shellWord(installedBinary())} hook ${name}`;
}

/** `partly` is an older registration, which leaves some tools out. A hook that was written by hand counts too. */
export function howRegistered(protocol: Protocol): "not" | "partly" | "fully" {
  const { registration } = protocol;
  if (typeof registration === "function") {
    const text = attempt(() => readText(settingsFile(protocol))) ?? "";
    return text === registration(hookCommand(protocol))
      ? "fully"
      : text.includes(` hook ${protocol.name}`)
        ? "partly"
        : "not";
  }
  const sent = registration.handlers.map((handler) =>
    exampleTools(handler).every((tool) => registeredFor(protocol, handler.event, tool).length > 0),
  );
  return sent.every(Boolean) ? "fully" : sent[0] ? "partly" : "not";
}

/** Whether tollgate once put the hook into the agent's settings, whatever has become of it. */
export function wasRegistered({ name }: Protocol): boolean {
  return Object.values(readPlaces()).some(({ agent }) => agent === name);
}

export function isInstalled({ name, aliases, directory }: Protocol): boolean {
  return isPresent(directory()) || [name, ...aliases].some((program) => Bun.which(program));
}

export function planHooks(protocols: readonly Protocol[]): HookAddition[] {
  return protocols.map((protocol) => {
    const file = settingsFile(protocol);
    const before = readDotfile(file);
    const { after, made } = withHooks(file, before, protocol, hookCommand(protocol));
    if (after !== before) checkWritable(file, "make it writable, or add the hook where the file comes from");
    return { protocol, file, before, after, made };
  });
}

export function addHooks(additions: readonly HookAddition[]): void {
  const files = readPlaces();
  for (const { protocol, file, before, after, made } of additions) {
    if (after === before) continue;
    files[file] = {
      agent: protocol.name,
      made: [...new Set([...(files[file]?.made ?? []), ...made])],
      directories: [...missingDirectories(file), ...(files[file]?.directories ?? [])],
    };
    writeRecord(placesFile(), { version: 1, files });
    writeDotfile(file, after);
  }
}

export function planHookRemoval(): Edit[] {
  const places = readPlaces();
  return PROTOCOLS.flatMap((protocol) => {
    const known = Object.keys(places).filter((file) => places[file]?.agent === protocol.name);
    return [...new Set([...known, settingsFile(protocol)])].flatMap((file) => {
      const before = known.includes(file) ? readDotfile(file) : attempt(() => readDotfile(file));
      // A file that tollgate is not in need not be valid.
      if (!before?.includes(` hook ${protocol.name}`)) return [];
      const after = withoutHooks(file, before, protocol, hookCommand(protocol), places[file]?.made ?? []);
      return plannedRemoval({ file, before, after }, "hook", typeof protocol.registration === "function" ? "" : "{}\n");
    });
  });
}

export function removeHooks(edits: readonly Edit[]): void {
  edits.forEach(applyEdit);
  for (const { directories } of Object.values(readPlaces())) directories.forEach(removeIfEmpty);
  remove(placesFile());
}
