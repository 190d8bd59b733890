import type { Call, Remote, World } from "../../vocabulary";
import { readConfig } from "./config";

const REPOSITORY_URL =
  /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/|[^/@]+@([^/:]+):\/?)([\w.-]+\/[\w.-]+)(?:[/?#]|$)/i;
const FULL_NAME = /^(?:([^/]+)\/)?([\w.-]+\/[\w.-]+)$/;

/**
 * Gives the repository that gh acts on. Where that is uncertain the remote has no URL, so that no `allow` rule covers
 * it.
 */
export function findRemote(repository: string | undefined, call: Call, world: World): Remote {
  if (repository === undefined) return checkoutRemote(call, world);
  const [, host, name] = FULL_NAME.exec(repository) ?? [];
  const url = webUrl(repository) ?? (name && webUrl(`https://${host ?? defaultHost(call, world)}/${name}`));
  return { urls: url ? [url] : [] };
}

function webUrl(address: string): string | undefined {
  const [, urlHost, scpHost, name] = REPOSITORY_URL.exec(address) ?? [];
  const host = (urlHost ?? scpHost)?.toLowerCase().replace(/^(www|ssh|api)\.(?=github\.|.*\.ghe\.com$)/, "");
  return name && `https://${host}/${name.replace(/\.git$/, "")}`;
}

/**
 * Gives GH_HOST, or else the only host that the user is logged in to, or else github.com. It is empty if gh's config
 * cannot be read.
 */
function defaultHost(call: Call, world: World): string {
  if (call.env.GH_HOST) return call.env.GH_HOST;
  try {
    const [host, ...others] = Object.keys(readConfig("hosts.yml", call, world));
    return host !== undefined && others.length === 0 ? host : "github.com";
  } catch {
    return "";
  }
}

/** The remote that `gh repo set-default` chose, else the only one. Among several, gh's choice depends on its logins. */
function checkoutRemote(call: Call, world: World): Remote {
  const listing = world.git(["remote", "-v"], call)?.stdout ?? "";
  const settings = world.git(["config", "--get-regexp", "^remote\\..*\\.gh-resolved$"], call)?.stdout;
  if (settings === undefined) return { urls: [] };
  const chosen = new Map(
    [...settings.matchAll(/^remote\.(.+)\.gh-resolved (.+)$/gm)].map(([, name, to]) => [name, to]),
  );
  const remotes = [...listing.matchAll(/^(\S+)\t(.+) \(fetch\)/gm)].filter(
    ([, name]) => chosen.size === 0 || chosen.has(name),
  );
  const [, name, address = ""] = remotes[0] ?? [];
  const url = webUrl(address);
  if (!url || remotes.some(([, , other = ""]) => webUrl(other) !== url)) return { urls: [] };
  const target = chosen.get(name) ?? "base";
  return target === "base" ? { name, urls: [url] } : { urls: [url.replace(/(?<=\/)[^/]+\/[^/]+$/, () => target)] };
}

/** Says so if a repository is not one that the checkout already works with. */
export function whyNotARemote({ name, urls: [url] }: Remote, call: Call, world: World): string | undefined {
  if (name !== undefined) return undefined;
  if (url === undefined) return "it cannot be told which repository the pull request goes to";
  const [, , host, ...path] = url.toLowerCase().split("/");
  const listing = world.git(["remote", "-v"], call)?.stdout ?? "";
  const isRemote = [...listing.matchAll(/\t(\S+) \(/g)].some(([, address = ""]) => {
    const [, , otherHost, ...otherPath] = webUrl(address)?.toLowerCase().split("/") ?? [];
    // Over ssh, the host is often an alias from ~/.ssh/config.
    return otherPath.join() === path.join() && (otherHost === host || !address.startsWith("http"));
  });
  return isRemote ? undefined : `${path.join("/")} is not among this repository's remotes`;
}
