/** Finds the GitLab project that a glab command acts on. Unlike on GitHub, its path may have any number of groups. */
import { configHome } from "../../../os/paths";
import type { Line } from "../../tables/format";
import { lookUp } from "../../tables/sources";
import type { Remote, World } from "../../vocabulary";
import { last } from "../options";

const ADDRESS = /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/|[^/@]+@([^/:]+):\/?)(.+?)(?:\.git)?(?:\/-\/.*|\/)?$/i;
/** Among several remotes, glab prefers these, in this order. */
const PREFERRED = ["upstream", "gitlab", "origin"];

export function configFile(name: string, { env }: Line): string {
  return `${env.GLAB_CONFIG_DIR || `${configHome(env)}/glab-cli`}/${name}`;
}

function webUrl(address: string): string | undefined {
  const [, urlHost, scpHost, path] = ADDRESS.exec(address) ?? [];
  return path && `https://${urlHost ?? scpHost}/${path}`.toLowerCase();
}

function remotesOf(line: Line, world: World): Remote[] {
  const listing = world.git(["remote", "-v"], line)?.stdout ?? "";
  return [...listing.matchAll(/^(\S+)\t(.+) \(fetch\)/gm)].flatMap(([, name, address = ""]) => {
    const url = webUrl(address);
    return url ? [{ name, urls: [url] }] : [];
  });
}

function checkoutProject(line: Line, world: World): Remote {
  const remotes = remotesOf(line, world);
  const settings = world.git(["config", "--get-regexp", "^remote\\..*\\.glab-resolved"], line)?.stdout ?? "";
  const [, resolved, elsewhere] = /^remote\.(.+)\.glab-resolved\S* base(?::(.+))?$/m.exec(settings) ?? [];
  if (elsewhere) return findProject(elsewhere, line, world);
  const named = [resolved, ...PREFERRED].flatMap((wanted) => remotes.filter(({ name }) => name === wanted));
  return named[0] ?? remotes[0] ?? { urls: [] };
}

function defaultHost(line: Line, world: World): string {
  const stored = { file: configFile("config.yml", line), key: "host" };
  const host = lookUp([{ option: "--hostname" }, { variable: "GITLAB_HOST GITLAB_URI GL_HOST" }, stored], line, world);
  return host?.replace(/^\w+:\/\/|\/$/g, "") ?? "gitlab.com";
}

/** `name` is `[host/]group/project` or a URL. Without it, this is the project of the checkout. */
export function findProject(name: string | undefined, line: Line, world: World): Remote {
  if (name === undefined) return checkoutProject(line, world);
  // A bare name or a number means a project that only the server can tell.
  if (!name.includes("/")) return { urls: [] };
  const hasHost = /^[^/]+\.[^/]+\/.+\//.test(name);
  const url = webUrl(name) ?? webUrl(`https://${hasHost ? name : `${defaultHost(line, world)}/${name}`}`);
  return { urls: url ? [url] : [] };
}

/** The URL of a merge request or an issue wins over `-R`. */
export function selectedProject(line: Line): string | undefined {
  const url = line.words[2]?.match(/^https?:\/\/.*\/-\/.*/)?.[0];
  return url ?? (last(line, "-R --repo") || line.env.GITLAB_REPO || undefined);
}

/** Says so if a project is not one that the checkout already works with. */
export function whyNotARemote({ urls: [url] }: Remote, line: Line, world: World): string | undefined {
  if (url === undefined) return "it cannot be told which project the merge request goes to";
  const pathOf = (address = ""): string => address.split("/").slice(3).join("/");
  const isRemote = remotesOf(line, world).some(({ urls }) => pathOf(urls[0]) === pathOf(url));
  return isRemote ? undefined : `${pathOf(url)} is not among this repository's remotes`;
}

export function nameOf({ urls: [url] }: Remote): string | null {
  return url?.replace("https://", "") ?? null;
}
