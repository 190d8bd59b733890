/** Adding the blocks and taking them out. Each is planned first, so that a bad file stops it before any change. */

import * as v from "valibot";
import {
  applyEdit,
  asBytes,
  checkWritable,
  type Edit,
  missingDirectories,
  plannedRemoval,
  readDotfile,
  removeIfEmpty,
  writeDotfile,
} from "../../os/dotfiles";
import { attempt, Fault } from "../../os/errors";
import { remove, writeAtomically } from "../../os/files";
import { nameOf } from "../../os/paths";
import { canonical, isProgram } from "../../os/quick-files";
import { capture } from "../../os/spawn";
import { oneOf } from "../../os/text";
import { inHome } from "../../state/home";
import { readRecord, writeRecord } from "../../state/records";
import { readChoices } from "../choices";
import { SHELLS } from "./all-shells";
import { withBlock, withoutBlock } from "./block";
import type { Shell } from "./shell";

const PARSE_TIMEOUT_MS = 5000;

/** The files and directories that were written. `uninstall` needs them, since ZDOTDIR or the shells may have changed. */
const PlacesSchema = v.object({ version: v.literal(1), files: v.array(v.string()), directories: v.array(v.string()) });

export interface Addition extends Edit {
  after: string;
  command: string;
}

function scriptFile({ name }: Shell): string {
  return inHome("shell", `path.${name}`);
}

function commandFor(shell: Shell): string {
  return shell.load(shell.pathWord(scriptFile(shell)));
}

function readPlaces(): v.InferOutput<typeof PlacesSchema> {
  return readRecord(PlacesSchema, inHome("shell", "places.json")) ?? { version: 1, files: [], directories: [] };
}

/** The start-up files of the shells that the user has, each once however many names it goes by. */
function targets(): { shell: Shell; program: string; file: string }[] {
  const own = process.env.SHELL ?? "";
  const all = SHELLS.flatMap((shell) => {
    const program = nameOf(own) === shell.name && isProgram(own) ? own : Bun.which(shell.name);
    return program ? shell.startUpFiles(program).map((file) => ({ shell, program, file })) : [];
  });
  return all.filter(({ file }, index) => all.findIndex((each) => canonical(each.file) === canonical(file)) === index);
}

export function planBlocks(): Addition[] {
  if (/[:\r\n]/.test(inHome())) {
    throw new Fault(`${inHome("bin")} cannot go on PATH`, "Choose a TOLLGATE_HOME with no colon or line break in it.");
  }
  const found = targets();
  if (found.length === 0) {
    throw new Fault(
      `nothing was changed, because there is no ${oneOf(SHELLS.map(({ name }) => name))} on PATH`,
      "Run `tollgate install` without --shell, and add the line that it prints to your shell's start-up file.",
    );
  }
  return found.map(({ shell, program, file }) => {
    const command = commandFor(shell);
    const before = readDotfile(file);
    const after = withBlock(file, before, asBytes(command));
    if (after === before) return { file, before, after, command };
    checkWritable(
      file,
      "make it writable. If another tool generates it, add the line that `tollgate install` prints there",
    );
    if (before && capture([program, ...shell.parseOnly, file], {}, PARSE_TIMEOUT_MS)?.status) {
      throw new Fault(
        `nothing was changed, because ${shell.name} cannot parse ${file}`,
        "It would never get to the lines that tollgate adds at the end.",
        "Repair the file, then try again.",
      );
    }
    return { file, before, after, command };
  });
}

export function addBlocks(additions: readonly Addition[]): void {
  const { files, directories } = readPlaces();
  writeRecord(inHome("shell", "places.json"), {
    version: 1,
    files: [...new Set([...files, ...additions.map(({ file }) => file)])],
    directories: [...directories, ...additions.flatMap(({ file }) => missingDirectories(file))],
  });
  const agents = readChoices()?.underRun ?? [];
  for (const shell of SHELLS) {
    writeAtomically(
      scriptFile(shell),
      [shell.script(shell.pathWord(inHome("bin"))), ...agents.map(shell.underRun)].join(""),
    );
  }
  for (const { file, before, after } of additions) if (after !== before) writeDotfile(file, after);
}

export function planRemoval(): Edit[] {
  const known = readPlaces().files;
  const files = [...known, ...(attempt(targets) ?? []).map(({ file }) => file)];
  return [...new Map(files.map((file) => [canonical(file), file])).values()].flatMap((file) => {
    const before = known.includes(file) ? readDotfile(file) : attempt(() => readDotfile(file));
    const after = SHELLS.reduce((text, shell) => text && withoutBlock(file, text, asBytes(commandFor(shell))), before);
    return plannedRemoval({ file, before, after }, "block", "");
  });
}

export function removeBlocks(edits: readonly Edit[]): void {
  edits.forEach(applyEdit);
  readPlaces().directories.forEach(removeIfEmpty);
  remove(inHome("shell"));
}
