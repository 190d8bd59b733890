/**
 * Finds the server behind a name, by ssh's options and config file. Neither `ssh -G` nor the libraries for this file will
 * do, since they run the commands of `Match exec` and may ask a name server.
 */
import { basename, dirname, join, resolve } from "node:path";
import { expandTilde } from "../../os/paths";
import { isLoopback, localityOf } from "../targets/local";
import { readPlainText } from "../tools/project";
import { splitWords } from "../tools/words";
import type { Call, Target, World } from "../vocabulary";

/** What a command line says about a connection. `settings` are written as for `-o`, and the first of a name wins. */
export interface Destination {
  /** `user@host`, or an `ssh://`, `scp://`, `sftp://` or `rsync://` address. */
  address: string;
  settings: readonly string[];
  /** The file that `-F` names. */
  config?: string;
}

export interface Server {
  target: Target;
  user?: string;
  /** The command that the settings give, for a call that names none. */
  command?: string;
}

const MOST_FILES = 100;

function parseSetting(line: string): [name: string, value: string] {
  const [, name = "", value = ""] = /^\s*(\w+)[\s=]+(.*)$/s.exec(line.trimEnd()) ?? [];
  return [name.toLowerCase(), value];
}

function fits(host: string, patterns: readonly string[]): boolean {
  const matches = (pattern: string): boolean => new Bun.Glob(pattern.toLowerCase()).match(host);
  return (
    patterns.some((each) => !each.startsWith("!") && matches(each)) &&
    !patterns.some((each) => each.startsWith("!") && matches(each.slice(1)))
  );
}

/** The settings of a config file that hold for `host`, in order. Of `Match`, only `all` and `host` are understood. */
function settingsIn(file: string, host: string, home: string, world: World, seen: Set<string>): [string, string][] {
  const text = seen.size < MOST_FILES && !seen.has(file) ? readPlainText(file, world) : undefined;
  seen.add(file);
  let applies = true;
  return (text?.split("\n") ?? []).map(parseSetting).flatMap(([name, value]) => {
    const words = splitWords(value) ?? [];
    if (name === "host") applies = fits(host, words);
    if (name === "match")
      applies =
        value === "all" ||
        (words.length === 2 && /host$/i.test(words[0] ?? "") && fits(host, words[1]?.split(",") ?? []));
    if (!applies || name !== "include") return applies ? [[name, value] as [string, string]] : [];
    return words.flatMap((word) => {
      const glob = resolve(home, ".ssh", expandTilde(word, home));
      const names = world.list(dirname(glob)).filter((each) => new Bun.Glob(basename(glob)).match(each));
      return names.sort().flatMap((each) => settingsIn(join(dirname(glob), each), host, home, world, seen));
    });
  });
}

export function serverAt({ address, settings, config }: Destination, { cwd, env }: Call, world: World): Server {
  const isUrl = address.includes("://");
  const [, user, bracketed, plain = "", port] =
    (isUrl ? /^\w+:\/\/(?:([^/]*)@)?(?:\[(.*?)\]|([^:/]*))(?::(\d+))?/s : /^(?:(.*)@)?(?:\[(.*)\]|(.*))$/s).exec(
      address,
    ) ?? [];
  const name = (bracketed ?? plain).toLowerCase();
  const home = env.HOME ?? "/";
  const files = config ? [resolve(cwd, config)] : [join(home, ".ssh/config"), "/etc/ssh/ssh_config"];
  const all = [
    ...settings.map(parseSetting),
    ...files.flatMap((file) => settingsIn(file, name, home, world, new Set())),
  ];
  const setting = (wanted: string): string | undefined => {
    const value = all.find(([each]) => each === wanted)?.[1];
    return value === "none" ? undefined : value;
  };

  const host =
    splitWords(setting("hostname") ?? "")?.[0]
      ?.replaceAll("%h", name)
      .toLowerCase() ?? name;
  // Seen from a jump host, a loopback address is that host.
  const isDirect = !setting("proxyjump") && !setting("proxycommand");
  const number = Number(port ?? setting("port") ?? 22);
  const locality = !isLoopback(host)
    ? {}
    : isDirect
      ? localityOf({ host, port: number }, cwd, world)
      : { implicit: true };
  return {
    target: {
      name: host || null,
      ...(host !== name && { alias: name, details: `known to ssh as ${name}` }),
      ...locality,
    },
    user: user ?? setting("user"),
    command: setting("remotecommand"),
  };
}
