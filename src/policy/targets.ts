/** What policy makes of the place that an operation changes. */
import { withTilde } from "../os/paths";
import type { Operation, Target } from "../recognise/vocabulary";
import { matchesGlob } from "./glob";
import { remoteIdentity } from "./remote";

const PRODUCTION_WORDS: readonly string[] = ["prod", "production", "prd", "live"];

/** The patterns of git, gh and glab have a remote and branches. They have protected branches, not protected targets. */
export function isRepositoryPattern(id: string): boolean {
  return /^(git|gh|glab)-/.test(id);
}

/** Finds `prod` in `prod-eu`, `shop_prod`, `prod2` and `shopProd`, but not in `products`. */
function looksLikeProduction(name: string): boolean {
  const words = name.split(/\P{L}+|(?<=\p{Ll})(?=\p{Lu})/u);
  return words.some((word) => PRODUCTION_WORDS.includes(word.toLowerCase()));
}

/** Hosts and repositories are the same in any case, so every target is compared that way. */
export function matchesTargetGlob(glob: string, name: string): boolean {
  // A target that is a directory may be written with or without `~`.
  const spelled = (text: string): string => withTilde(text).toLowerCase();
  return matchesGlob(spelled(glob), spelled(name)) || matchesGlob(glob.toLowerCase(), name.toLowerCase());
}

/** The names of all places that it changes. Only a remote with several URLs has more than one. */
export function targetNames({ target, remote }: Operation): string[] {
  const urls = remote?.urls ?? [];
  return target?.name && urls.length <= 1 ? [target.name] : urls.map(remoteIdentity);
}

/** Completes the recogniser's target with what depends on the config. `protectedGlobs` is its `protected` list. */
export function judgedTarget(operation: Operation, protectedGlobs: readonly string[]): Target | undefined {
  const [name] = targetNames(operation);
  if (name === undefined) return operation.target;
  const target = { ...operation.target, name: operation.target?.name ?? name };
  if (isRepositoryPattern(operation.pattern)) return { ...target, local: false };
  const isProtected = [name, target.alias ?? name].some(
    (each) => looksLikeProduction(withTilde(each)) || protectedGlobs.some((glob) => matchesTargetGlob(glob, each)),
  );
  return isProtected ? { ...target, protected: true, local: false } : target;
}

/** An unknown or implicit target may be another place in another repository, so a remembered yes stays in this one. */
export function dependsOnRepository(operation: Operation): boolean {
  return targetNames(operation).length === 0 || operation.target?.implicit === true;
}
