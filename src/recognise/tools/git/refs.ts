import { askGit, gitLines } from "./config";
import type { Context } from "./invocation";

export interface Ref {
  name: string;
  object: string;
  /** What a symbolic ref points to; otherwise its own name. */
  target: string;
}

/** The local repository's refs. */
export interface Refs {
  byName: ReadonlyMap<string, Ref>;
  /** The branch that is checked out. */
  current?: Ref;
}

export const HEADS = "refs/heads/";
export const TAGS = "refs/tags/";

export function readRefs(context: Context): Refs | undefined {
  const lines = gitLines(context, ["for-each-ref", "--format=%(refname) %(objectname) %(symref) %(HEAD)"]);
  if (!lines) return undefined;
  const byName = new Map<string, Ref>();
  let current: Ref | undefined;
  for (const line of lines) {
    const [name = "", object = "", symref, head] = line.split(" ");
    const ref = { name, object, target: symref || name };
    byName.set(name, ref);
    if (head === "*") current = ref;
  }
  return { byName, current };
}

/** The ref that a short name means in a push. Where two fit equally well, git pushes nothing. */
export function findRef(name: string, { byName }: Refs): Ref | undefined {
  const spellings = [
    name,
    `refs/${name}`,
    HEADS + name,
    TAGS + name,
    `refs/remotes/${name}`,
    `refs/remotes/${name}/HEAD`,
  ];
  return spellings.map((spelling) => byName.get(spelling)).find(Boolean);
}

export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|tags|remotes)\//, "");
}

/** The objects behind expressions such as `HEAD~2`: none if one of them names nothing, undefined if git is silent. */
export function readObjects(expressions: readonly string[], context: Context): Map<string, string> | undefined {
  // Full ids need no look-up, and an undo may name more of them than fit on a command line.
  if (expressions.every((each) => /^[0-9a-f]{40}$/.test(each))) return new Map(expressions.map((id) => [id, id]));
  if (expressions.some((expression) => expression.startsWith("-"))) return undefined;
  const answer = askGit(context, ["rev-parse", ...expressions, "--"]);
  const lines = answer?.status === 0 ? answer.stdout.split("\n") : [];
  const objects = lines.filter((line) => /^[0-9a-f]{40,}$/.test(line));
  return answer && new Map(objects.map((object, index) => [expressions[index] as string, object]));
}

/** Each annotated tag with the commit that it marks. */
export function readAnnotatedTags(context: Context): { name: string; object: string; commit: string }[] | undefined {
  return gitLines(context, ["for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", TAGS])?.flatMap(
    (line) => {
      const [name = "", object = "", commit] = line.split(" ");
      return commit ? { name, object, commit } : [];
    },
  );
}
