/** Reads the MCP servers from an agent's settings. The agents' formats differ in little but the names of their keys. */
import * as v from "valibot";
import type { Agent } from "../known-agents/agent";
import type { ConfiguredServer } from "../recognise/mcp/servers";
import { ancestorsInRepository } from "../recognise/targets/local";
import { field } from "../recognise/tools/project";
import type { World } from "../recognise/vocabulary";
import { setting } from "./registered";

const Variables = v.optional(v.record(v.string(), v.unknown()));
const ServerSchema = v.object({
  command: v.optional(v.union([v.string(), v.array(v.string())]), []),
  args: v.optional(v.array(v.string()), []),
  url: v.optional(v.string()),
  httpUrl: v.optional(v.string()),
  env: Variables,
  environment: Variables,
});

/** `$NAME`, `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `{env:NAME}`. One that is not set stays as it is. */
function expanded(text: string): string {
  const reference = /(?:\$?\{env:|\$\{)(\w+)(?::-([^}]*))?\}|\$(\w+)/g;
  return text.replace(reference, (whole, name, fallback, bare) => process.env[name ?? bare] || (fallback ?? whole));
}

function serverOf(name: string, entry: unknown, isProjects: boolean): ConfiguredServer[] {
  const { success, output } = v.safeParse(ServerSchema, entry);
  if (!success) return [];
  const { command, args, httpUrl, url = httpUrl, environment, env = environment ?? {} } = output;
  const variables = Object.entries(env).map(([variable, value]) => [variable, expanded(String(value))]);
  const words = [command, args].flat().map(expanded);
  return [{ name, command: words, url: url && expanded(url), env: Object.fromEntries(variables), isProjects }];
}

/** The agent's shell may have moved down from the project's directory, so those above it count too. */
export function configuredServers(agent: Agent, cwd: string, world: World): ConfiguredServer[] {
  const lists = ancestorsInRepository(cwd, world).flatMap((project) => agent.serverLists(project));
  const files = new Map<string, unknown>();
  return lists
    .toSorted((a, b) => Number(!a.isProjects) - Number(!b.isProjects))
    .flatMap(({ file, keys, isProjects = false }) => {
      const list = keys.reduce(
        field,
        files.getOrInsertComputed(file, () => setting(file)),
      );
      return Object.entries(list ?? {}).flatMap(([name, entry]) => serverOf(name, entry, isProjects));
    });
}
