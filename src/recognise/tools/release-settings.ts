/** Finds a release tool's settings in its options, its config file or package.json. */
import { resolve } from "node:path";
import type { World } from "../vocabulary";
import { last, type Parsed } from "./options";
import type { Package } from "./packages/workspace";
import { field, parseJson, readData, readPlainText } from "./project";

/** A tool's settings. `data` is absent where they are a program, of which there is only the `source`. */
interface Settings {
  data?: unknown;
  source: string;
}

/** The first of `files` that exists, or else the `key` of package.json. */
export function settingsIn({ directory, manifest }: Package, files: string[], key: string, world: World): Settings {
  const parsers = { json: parseJson, jsonc: parseJson, json5: parseJson, toml: Bun.TOML.parse };
  for (const file of files) {
    const path = resolve(directory, file);
    const source = readPlainText(path, world);
    if (source === undefined) continue;
    const parse = (field(parsers, file.replace(/^.*\./s, "")) ?? Bun.YAML.parse) as (text: string) => unknown;
    return { source, data: /\.[cm]?[jt]s$/.test(file) ? undefined : readData(path, parse, world) };
  }
  const data = field(manifest, key);
  return { data, source: JSON.stringify(data ?? {}) };
}

export function withEndings(name: string, endings: string): string[] {
  return endings.split(" ").map((ending) => `${name}.${ending}`);
}

/** An option, or else the setting at a dotted `path`. */
export function setting(line: Parsed, option: string, data: unknown, path = option): string | undefined {
  const value = last(line, option) ?? path.split(".").reduce(field, data);
  return typeof value === "string" || typeof value === "boolean" ? String(value) : undefined;
}
