/** Decides whether an address leads to this machine. */
import { join } from "node:path";
import { ancestors } from "../../os/directories";
import { field, keys, readData, text } from "../tools/project";
import type { Target, World } from "../vocabulary";
import { tunnelAt } from "./tunnels";

export interface Address {
  /** A host's name, an IP address, or the full path of a Unix socket. */
  host: string;
  port?: number;
  /** Given for a database only. Where tunnels cannot be seen, a database is local only on this port. */
  defaultPort?: number;
}

const LOOPBACK =
  /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\]|(.+\.)?localhost|host\.docker\.internal)\.?$/;
const COMPOSE_FILE = /^(docker-)?compose(\.(override|dev|development|local|test))?\.ya?ml$/;
const WEB_PORTS: Readonly<Record<string, number>> = { "http:": 80, "https:": 443, "ws:": 80, "wss:": 443 };

/** It goes by the name alone, and asks no name server. */
export function isLoopback(host: string): boolean {
  // The URL parser knows every way to write an address, such as `127.1` and `0:0:0:0:0:0:0:1`.
  const written = host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
  return !/[/\\@?#]/.test(host) && LOOPBACK.test(URL.parse(`http://${written}`)?.hostname ?? "");
}

/** `cwd` and the directories above it, up to the top of its repository. Outside a repository it is `cwd` alone. */
export function ancestorsInRepository(cwd: string, world: World): readonly string[] {
  const above = ancestors(cwd);
  const top = above.findIndex((directory) => world.list(directory).includes(".git"));
  return above.slice(0, Math.max(top, 0) + 1);
}

/** The names that the containers of the project around `cwd` have on their own network. */
function composeNames(cwd: string, world: World): string[] {
  const directories = ancestorsInRepository(cwd, world).flatMap((each) => [each, join(each, ".devcontainer")]);
  const files = directories.flatMap((each) =>
    world.list(each).flatMap((name) => (COMPOSE_FILE.test(name) ? [join(each, name)] : [])),
  );
  return files.flatMap((file) => {
    const services = field(readData(file, Bun.YAML.parse, world), "services");
    return keys(services).flatMap((name) => [name, text(field(services, name), "container_name") ?? name]);
  });
}

/** The host and port of a web address. Undefined if it is none. */
export function addressOfUrl(url: string): Address | undefined {
  const parsed = URL.parse(url);
  if (!parsed?.hostname) return undefined;
  return { host: parsed.hostname, port: parsed.port ? Number(parsed.port) : WEB_PORTS[parsed.protocol] };
}

/** All that a target at this address has besides its name. */
export function localityOf({ host, port, defaultPort }: Address, cwd: string, world: World): Omit<Target, "name"> {
  if (world.isServer) return {};
  const isSocket = host.startsWith("/");
  if (!isSocket && !isLoopback(host)) return { local: !host.includes(".") && composeNames(cwd, world).includes(host) };

  const end = isSocket ? host : String(port ?? defaultPort);
  const tunnel = tunnelAt(end, world);
  // Tomorrow the same port may lead somewhere else, so its name does not pin a place down.
  if (tunnel) return { implicit: true, details: `through a tunnel that ${tunnel} holds` };
  const isUnusual = !isSocket && defaultPort !== undefined && end !== String(defaultPort);
  if (isUnusual && world.processes().length === 0)
    return { implicit: true, details: `on port ${end}, which may be a tunnel, since processes cannot be listed here` };
  return { local: true };
}
