/** cargo's own config files, and the aliases in them. */
import { dirname, join, resolve } from "node:path";
import { ancestors } from "../../os/directories";
import { attempt } from "../../os/errors";
import type { Env, World } from "../vocabulary";
import { names } from "./options";
import { field, strings, text } from "./project";

/** The strongest string wins, but lists are joined, weakest first, and the environment's words are added to a list. */
export function expandAlias(command: string, configs: unknown[], env: Env): string[] {
  const found = configs.map((config) => field(field(config, "alias"), command)).filter((value) => value !== undefined);
  const variable = env[`CARGO_ALIAS_${command.toUpperCase().replace(/[-.]/g, "_")}`];
  const [strongest] = found;
  if (typeof strongest === "string") return names(variable ?? strongest);
  return [...found.reverse().flatMap(strings), ...(variable ? names(variable) : [])];
}

/** Strongest first. Throws if a file that might hold a publishing alias cannot be understood. */
export function readConfigs(directory: string, env: Env, world: World): unknown[] {
  const seen = new Set<string>();

  function load(path: string): unknown[] | undefined {
    if (seen.has(path)) return [];
    const content = world.readFile(path);
    if (content === undefined) return undefined;
    seen.add(path);
    const parse = (): unknown => Bun.TOML.parse(content);
    const config = /publish|yank/.test(content) ? parse() : attempt(parse);
    const included = [field(config, "include")].flat().map((item) => text(item, "path") ?? item);
    const weaker = strings(included).reverse();
    return [config, ...weaker.flatMap((each) => load(resolve(dirname(path), each)) ?? [])];
  }

  const home = resolve(directory, env.CARGO_HOME || join(env.HOME ?? "/", ".cargo"));
  const places = [...ancestors(directory).map((each) => join(each, ".cargo")), home];
  return places.flatMap((place) => load(join(place, "config")) ?? load(join(place, "config.toml")) ?? []);
}
