import { basename, dirname, join, relative, resolve } from "node:path";
import { ancestors } from "../os/directories";
import { attempt } from "../os/errors";
import { readText } from "../os/files";
import { canonical, isPresent } from "../os/quick-files";

function pathIn(file: string): string | undefined {
  const text = attempt(() => readText(file))
    ?.replace(/^gitdir: /, "")
    .trim();
  return text ? canonical(resolve(dirname(file), text)) : undefined;
}

function checkoutOf(directory: string): string | undefined {
  const isBare = (each: string): boolean => ["HEAD", "objects", "refs"].every((name) => isPresent(join(each, name)));
  return ancestors(directory).find(
    (each) => isPresent(join(each, ".git")) || (basename(each) !== ".git" && isBare(each)),
  );
}

/** For a directory in a linked worktree, the same place in the main checkout. */
export function inMainCheckout(directory: string): string | undefined {
  const top = checkoutOf(directory);
  if (top === undefined) return undefined;
  const link = join(top, ".git");
  const own = pathIn(link);
  // Anyone can write a `.git` file, so it counts only if the repository itself lists this worktree.
  if (!own || basename(dirname(own)) !== "worktrees" || pathIn(join(own, "gitdir")) !== link) return undefined;
  const repository = dirname(dirname(own));
  return join(basename(repository) === ".git" ? dirname(repository) : repository, relative(top, directory));
}

/** What a checkout and its linked worktrees all go by: the top of the main checkout. Outside any, the directory itself. */
export function repositoryOf(directory: string): string {
  const top = checkoutOf(canonical(directory));
  return top === undefined ? canonical(directory) : (inMainCheckout(top) ?? top);
}
