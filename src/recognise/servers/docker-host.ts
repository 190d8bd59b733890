/** Finds the engine that the docker client talks to. */
import { join, resolve } from "node:path";
import { sha256 } from "../../os/text";
import type { Line } from "../tables/format";
import { readLine } from "../tables/line";
import { addressOfUrl, localityOf } from "../targets/local";
import { last } from "../tools/options";
import { field, parseJson, readData, text } from "../tools/project";
import type { Target, World } from "../vocabulary";
import { DOCKER_OPTIONS } from "./docker-commands";

/** Undefined for the usual engine of this machine, and null for a context that cannot be read. */
function endpointOf(given: Line, world: World): string | null | undefined {
  // A subcommand uses the same letters for other things, so only the options before it count.
  const line = readLine(given, { valued: DOCKER_OPTIONS, complete: true, endAt: 0 });
  const { env, cwd } = line;
  const directory = resolve(cwd, last(line, "--config") ?? (env.DOCKER_CONFIG || join(env.HOME ?? "/", ".docker")));
  const named = last(line, "-c --context");
  const host = named === undefined ? (last(line, "-H --host") ?? env.DOCKER_HOST) : undefined;
  if (host) return host;
  const context =
    named ?? (env.DOCKER_CONTEXT || text(readData(join(directory, "config.json"), parseJson, world), "currentContext"));
  if (!context || context === "default") return env.DOCKER_HOST || undefined;
  const meta = readData(join(directory, "contexts/meta", sha256(context), "meta.json"), parseJson, world);
  return text(field(field(meta, "Endpoints"), "docker"), "Host") ?? null;
}

/** Undefined if the engine is on this machine. */
export function remoteEngine(line: Line, world: World): Target | undefined {
  const endpoint = endpointOf(line, world);
  if (endpoint === null) return { name: null };
  if (endpoint === undefined || /^(npipe|fd):/.test(endpoint)) return undefined;
  let target: Target;
  if (endpoint.startsWith("ssh://")) {
    const { serverAt } = require("./ssh-config") as typeof import("./ssh-config");
    target = serverAt({ address: endpoint, settings: [] }, line, world).target;
  } else {
    const socket = /^unix:\/\/(.*)/s.exec(endpoint)?.[1];
    const address = socket ? { host: socket } : addressOfUrl(endpoint.includes("://") ? endpoint : `tcp://${endpoint}`);
    target = address ? { name: address.host, ...localityOf(address, line.cwd, world) } : { name: null };
  }
  return target.local ? undefined : target;
}
