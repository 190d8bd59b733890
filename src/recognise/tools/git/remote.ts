import type { RefUpdate, Remote } from "../../vocabulary";
import { type Config, gitLines, value, values } from "./config";
import { type Context, resolvePath, workingDirectory } from "./invocation";
import { HEADS, type Refs, shortName } from "./refs";

function remoteNames(config: Config): string[] {
  return [...new Set(config.flatMap(([key]) => /^remote\.(.+)\.[^.]+$/.exec(key)?.[1] ?? []))];
}

/** The remote that a branch pulls from. */
export function upstreamRemote(branch: string, config: Config): string {
  const names = remoteNames(config);
  return value(config, `branch.${branch}.remote`) ?? ((names.length === 1 && names[0]) || "origin");
}

/** The remotes or URLs that `git push` writes to. */
export function pushTargets(repository: string | undefined, config: Config, refs: Refs | undefined): string[] {
  if (repository === undefined) {
    const branch = shortName(refs?.current?.name ?? "");
    const chosen = value(config, `branch.${branch}.pushremote`) ?? value(config, "remote.pushdefault");
    // Without the refs, any branch may be the current one.
    const possible = refs ? [] : config.filter(([key]) => /^branch\..+\.(push)?remote$/.test(key));
    return [...new Set([chosen ?? upstreamRemote(branch, config), ...possible.map(([, name]) => name)])];
  }
  // Newer git pushes to every member of a group, where older git takes the remote of that name.
  const members = values(config, `remotes.${repository.toLowerCase()}`).flatMap((list) => list.match(/\S+/g) ?? []);
  return [...new Set(members.length === 0 || isConfigured(repository, config) ? [repository, ...members] : members)];
}

/** Whether the remote is where your own work goes, as opposed to a project that you only fetch from. */
export function isOwnRemote(
  name: string,
  updates: readonly RefUpdate[],
  config: Config,
  refs: Refs | undefined,
): boolean {
  const names = remoteNames(config).filter((each) => isConfigured(each, config));
  if (name === "origin" || names.length === 1 || name === value(config, "remote.pushdefault")) return true;
  const isHomeOf = ({ source, destination }: RefUpdate): boolean => {
    const branch = source === undefined || !refs?.byName.has(HEADS + source) ? shortName(destination) : source;
    const setting = (key: string): string | undefined => value(config, `branch.${branch}.${key}`);
    const tracksNamesake =
      setting("remote") === name && setting("merge") === destination && destination === HEADS + branch;
    return setting("pushremote") === name || tracksNamesake;
  };
  return updates.length > 0 && updates.every(isHomeOf);
}

function isConfigured(name: string, config: Config): boolean {
  return value(config, `remote.${name}.url`) !== undefined || value(config, `remote.${name}.pushurl`) !== undefined;
}

/** Undefined for a remote in `.git/remotes` or `.git/branches`, whose settings are not in the config. */
export function describeRemote(
  target: string,
  config: Config,
  refs: Refs | undefined,
  context: Context,
): Remote | undefined {
  const name = isConfigured(target, config) ? target : undefined;
  if (!name && !/[/:]/.test(target) && hasRemoteFile(target, context)) return undefined;
  const urls = pushUrls(target, config);
  const known = name ?? remoteNames(config).find((other) => pushUrls(other, config)[0] === urls[0]);
  const prefix = `refs/remotes/${known ?? ""}/`;
  const head = refs?.byName.get(`${prefix}HEAD`)?.target;
  const defaultBranch = head?.startsWith(prefix) && head !== `${prefix}HEAD` ? head.slice(prefix.length) : undefined;
  return { name, urls: absolute(urls, context), defaultBranch };
}

function hasRemoteFile(name: string, context: Context): boolean {
  const paths = gitLines(context, ["rev-parse", "--git-path", "remotes", "--git-path", "branches"]) ?? [];
  const cwd = workingDirectory(context.invocation, context.call);
  return paths.some((path) => context.world.list(resolvePath(cwd, path)).includes(name));
}

/** The URLs as git hands them to a hook, where a path may be relative. */
export function pushUrls(target: string, config: Config): string[] {
  const list = (key: string) => {
    const all = values(config, `remote.${target}.${key}`);
    return all.slice(all.lastIndexOf("") + 1);
  };
  const plain = (url: string) => rewrite(url, "insteadof", config) ?? url;
  if (list("pushurl").length > 0) return list("pushurl").map(plain);
  const urls = list("url").length > 0 ? list("url") : [target];
  const forPushing = urls.flatMap((url) => rewrite(url, "pushinsteadof", config) ?? []);
  return forPushing.length > 0 ? forPushing : urls.map(plain);
}

/** Applies the `url.<base>.<kind>` with the longest prefix. */
function rewrite(url: string, kind: string, config: Config): string | undefined {
  const rules = config.filter(
    ([key, prefix]) => key.startsWith("url.") && key.endsWith(`.${kind}`) && url.startsWith(prefix),
  );
  const [best] = rules.sort(([, a], [, b]) => b.length - a.length);
  return best && best[0].slice("url.".length, -kind.length - 1) + url.slice(best[1].length);
}

/** git takes a relative path from the top of the working tree. */
export function absolute(urls: readonly string[], context: Context): readonly string[] {
  const isRelative = (url: string) => !/^([/~]|[^/]*:)/.test(url);
  if (!urls.some(isRelative)) return urls;
  const [top = workingDirectory(context.invocation, context.call)] =
    gitLines(context, ["rev-parse", "--show-toplevel"]) ?? [];
  return urls.map((url) => (isRelative(url) ? resolvePath(top, url) : url));
}
