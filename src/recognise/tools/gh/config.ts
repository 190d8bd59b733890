import { resolve } from "node:path";
import { configHome } from "../../../os/paths";
import type { Call, World } from "../../vocabulary";

/** One of gh's own files as a mapping; empty if it does not exist. Throws if it cannot be read or parsed. */
export function readConfig(
  name: "config.yml" | "hosts.yml",
  { cwd, env }: Call,
  world: World,
): Record<string, unknown> {
  const directory = env.GH_CONFIG_DIR || `${configHome(env)}/gh`;
  const documents = [Bun.YAML.parse(world.readFile(resolve(cwd, directory, name)) ?? "")].flat();
  return asMapping(documents[0]);
}

export function asMapping(value: unknown): Record<string, unknown> {
  return typeof value === "object" ? { ...value } : {};
}
