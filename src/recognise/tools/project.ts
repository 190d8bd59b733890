/** Reads the files of a project or a tool. They may hold anything, so each value is checked as it is taken out. */
import { resolve } from "node:path";
import { attempt } from "../../os/errors";
import { isStandardInput } from "../../os/paths";
import type { Call, World } from "../vocabulary";

/** Gives the text of a file, or undefined if it is missing or cannot be read. */
export function readPlainText(path: string, world: World): string | undefined {
  return attempt(() => world.readFile(path));
}

/** The whole text of a file that an argument names, which may be standard input. Undefined if it cannot be had. */
export function readNamedFile(name: string, call: Pick<Call, "cwd" | "stdin">, world: World): string | undefined {
  if (!isStandardInput(name)) return readPlainText(resolve(call.cwd, name), world);
  const input = call.stdin?.();
  return input?.problem ? undefined : input?.text;
}

/** Gives undefined if the file is missing, and an empty object if it is broken. The tool itself reports a broken file. */
export function readData(path: string, parse: (text: string) => unknown, world: World): unknown {
  try {
    const text = world.readFile(path);
    return text === undefined ? undefined : (parse(text) ?? {});
  } catch {
    return {};
  }
}

/** Parses as leniently as any tool does: Bun allows comments and trailing commas, and pnpm allows all of JSON5. */
export function parseJson(text: string): unknown {
  return attempt(() => JSON.parse(text)) ?? Bun.JSON5.parse(text);
}

export function field(data: unknown, key: string): unknown {
  return typeof data === "object" && data !== null && Object.hasOwn(data, key) ? Reflect.get(data, key) : undefined;
}

export function text(data: unknown, key: string): string | undefined {
  const value = field(data, key);
  return typeof value === "string" ? value : undefined;
}

export function keys(data: unknown): string[] {
  return Object.keys(data ?? {});
}

export function strings(data: unknown): string[] {
  return Array.isArray(data) ? data.filter((item) => typeof item === "string") : [];
}

/** `shop@1.2.0`, from a package.json or the `package` table of a Cargo.toml. */
export function release(manifest: unknown): string | undefined {
  const [name, version] = [text(manifest, "name"), text(manifest, "version")];
  return name && version ? `${name}@${version}` : name;
}
