/** Looks a setting up in the places that a table lists, and makes a target of it. */
import { extname, join, resolve } from "node:path";
import { ancestors } from "../../os/directories";
import { addressOfUrl, localityOf } from "../targets/local";
import { last, names } from "../tools/options";
import { field, parseJson, readData } from "../tools/project";
import type { Target, World } from "../vocabulary";
import type { Line, Source, Table } from "./format";

function parserFor(file: string): (text: string) => unknown {
  const ending = extname(file);
  if (ending === ".toml") return Bun.TOML.parse;
  return ending === ".yaml" || ending === ".yml" ? Bun.YAML.parse : parseJson;
}

function fromFile(file: string, key: string, { cwd, env }: Line, world: World): string | undefined {
  const paths = file.startsWith("~/")
    ? [join(env.HOME ?? "/", file.slice(2))]
    : ancestors(cwd).map((directory) => resolve(directory, file));
  const data = paths
    .values()
    .map((path) => readData(path, parserFor(file), world))
    .find(Boolean);
  const value = key.split(".").reduce(field, data);
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

function valueFrom(source: Source, line: Line, world: World): string | undefined {
  if (typeof source === "function") return source(line, world);
  if ("option" in source) {
    const value = last(line, source.option);
    // An option that the table does not list as taking a value reads as a switch.
    return value === "true" ? undefined : value;
  }
  if ("variable" in source) {
    return names(source.variable)
      .map((name) => line.env[name])
      .find(Boolean);
  }
  if ("word" in source) return line.words[source.word];
  return "file" in source ? fromFile(source.file, source.key, line, world) : source.default;
}

function firstOf(sources: readonly Source[], line: Line, world: World): { value?: string; source?: Source } {
  for (const source of sources) {
    const value = valueFrom(source, line, world);
    if (value) return { value, source };
  }
  return {};
}

/** The value from the first source that has one. */
export function lookUp(sources: readonly Source[], line: Line, world: World): string | undefined {
  return firstOf(sources, line, world).value;
}

/** Whether a server's URL, or its `host:port`, leads to this machine, and through which tunnel if it only seems to. */
export function localityOfServer(server: string, { cwd }: Line, world: World): Omit<Target, "name"> {
  const address = addressOfUrl(server.includes("://") ? server : `https://${server}`);
  return address ? localityOf(address, cwd, world) : {};
}

export function targetOf(target: Table["target"], line: Line, world: World): Target | undefined {
  if (target === undefined || typeof target === "function") return target?.(line, world);
  const { value = null, source } = firstOf(target.name, line, world);
  const address = lookUp(target.address ?? [], line, world);
  const details = Object.entries(target.details ?? {}).flatMap(([label, sources]) => {
    const detail = lookUp(sources, line, world);
    return detail ? [`${label} ${detail}`] : [];
  });
  const locality = address ? localityOfServer(address, line, world) : {};
  if (address) details.push(`at ${address} ${locality.details ?? ""}`.trim());
  return {
    name: value,
    ...locality,
    ...(typeof source === "object" && "default" in source && { implicit: true }),
    ...(details.length > 0 && { details: details.join(", ") }),
  };
}
