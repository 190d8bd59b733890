/** Looking into a project's own files, which may hold anything. */
import { attempt } from "../../os/errors";
import type { World } from "../vocabulary";

/** Undefined if the file is missing, and empty if it is broken: the tool reports that better than tollgate could. */
export function readData(path: string, parse: (text: string) => unknown, world: World): unknown {
  try {
    const text = world.readFile(path);
    return text === undefined ? undefined : (parse(text) ?? {});
  } catch {
    return {};
  }
}

/** As leniently as any tool does: Bun allows comments and trailing commas, and pnpm all of JSON5. */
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
