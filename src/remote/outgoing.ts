/**
 * The files that some commits add or change, and their content. Only git's plumbing is used, and no patch is made, so
 * neither diff settings nor attributes can hide anything.
 */
import { Fault } from "../os/errors";
import { type Git, linesOf, rangeOf } from "./git";

export interface OutgoingFile {
  id: string;
  path: string;
  /** The first commit that has it. */
  commit: string;
}

interface Stored {
  type: string;
  bytes: number;
}

function output(git: Git, args: readonly string[], input: string): string {
  const text = input ? git(args, input) : "";
  if (text === undefined) throw new Fault(`git ${args[0]} failed or took too long`);
  return text;
}

/** A commit's id, or one changed file: its modes, then its ids in each parent and in the commit, then its path. */
const RAW_ENTRY = /([0-9a-f]{40,64})\0|:+((?:\d{6} )+)((?:[0-9a-f]{40,64} )+)\w+\0([^\0]*)\0/gy;

/** Parents must come before their children. Of a merge, only the files that differ from every parent are new. */
export function filesOf(commits: readonly string[], git: Git): OutgoingFile[] {
  const args = "diff-tree --stdin -r -c --root --raw -z --no-renames --no-abbrev".split(" ");
  const raw = output(git, args, rangeOf(commits, []));
  const files = new Map<string, OutgoingFile>();
  const addedBy = new Map<string, string>();
  const moved = new Set<string>();
  let commit = "";
  for (const [, header, modes = "", ids = "", path = ""] of raw.matchAll(RAW_ENTRY)) {
    if (header) commit = header;
    const versions = ids.trimEnd().split(" ");
    const id = versions.pop() ?? "";
    // What a parent has, and no earlier commit of the push has added, is on the remote already.
    for (const old of versions) if ((addedBy.get(old) ?? commit) === commit) moved.add(old);
    // A link, a submodule and a deletion have other modes.
    if (!/100\d{3} $/.test(modes)) continue;
    addedBy.getOrInsert(id, commit);
    files.getOrInsert(id + path, { id, path, commit });
  }
  return [...files.values()].filter(({ id }) => !moved.has(id));
}

/** The commits that these build on. */
export function parentsOf(commits: readonly string[], git: Git): string[] {
  const related = git(["rev-list", "--parents", "--no-walk=unsorted", "--stdin"], rangeOf(commits, []))?.match(/\w+/g);
  return [...new Set(related).difference(new Set(commits))];
}

/** The type and size of each object that the repository has. */
export function describeObjects(ids: readonly string[], git: Git): Map<string, Stored> {
  const rows = linesOf(output(git, ["cat-file", "--batch-check"], rangeOf(ids, []))).map((line) => line.split(" "));
  return new Map(rows.flatMap(([id = "", type = "", size]) => (size ? [[id, { type, bytes: Number(size) }]] : [])));
}

/** The content of each object, or undefined if git fails or the time is up. */
export function readObjects(ids: readonly string[], git: Git): Map<string, string> | undefined {
  // The sizes that git prints count bytes and not letters, so a marker divides the objects.
  const marker = crypto.randomUUID();
  const parts = git(["cat-file", `--batch=${marker}%(objectname)`], rangeOf(ids, []))?.split(marker);
  const entries = parts?.slice(1).map((part): [string, string] => {
    const end = part.indexOf("\n");
    return [part.slice(0, end), part.slice(end + 1, -1)];
  });
  return entries && new Map(entries);
}
