/** The crates that a cargo command picks, from the manifests of their workspace. */
import { join } from "node:path";
import { ancestors } from "../../os/directories";
import type { World } from "../vocabulary";
import { field, readData, strings, text } from "./project";

/** Where a crate is, and the patterns by which its manifest picks the files to publish. */
export interface CrateFiles {
  directory: string;
  include: readonly string[];
  exclude: readonly string[];
}

interface Crate {
  files?: CrateFiles;
  name?: string;
  version?: string;
  /** The registry, if the manifest allows only one. cargo then uses it without being told to. */
  registry?: string;
}

/** Gives the crates that are `named`, or with `all` every crate that may be published, or else the nearest one. */
export function cratesAt(directory: string, named: readonly string[], all: boolean, world: World): Crate[] {
  const manifestIn = (place: string): unknown => readData(join(place, "Cargo.toml"), Bun.TOML.parse, world);
  const above = ancestors(directory)
    .map((place) => ({ place, manifest: manifestIn(place) }))
    .filter(({ manifest }) => manifest);
  const root = above.find(({ manifest }) => field(manifest, "workspace"));
  const workspace = field(root?.manifest, "workspace");

  function setting(manifest: unknown, key: string): unknown {
    const own = field(field(manifest, "package"), key);
    return field(own, "workspace") === true ? field(field(workspace, "package"), key) : own;
  }

  function crateOf({ place, manifest }: { place: string; manifest: unknown }): Crate[] {
    const name = text(field(manifest, "package"), "name");
    const [version] = strings([setting(manifest, "version")]);
    const registries = strings(setting(manifest, "publish"));
    const [include, exclude] = [strings(setting(manifest, "include")), strings(setting(manifest, "exclude"))];
    const files = { directory: place, include, exclude };
    return name ? [{ name, version, files, registry: registries.length === 1 ? registries[0] : undefined }] : [];
  }

  if (named.length === 0 && !all) return above.slice(0, 1).flatMap(crateOf);
  const members = strings(field(workspace, "members")).flatMap((member) => {
    const path = join(root?.place ?? directory, member.replace(/\/?\*$/, ""));
    return member.endsWith("*") ? world.list(path).map((name) => join(path, name)) : [path];
  });
  const others = members
    .filter((path) => path !== root?.place)
    .map((place) => ({ place, manifest: manifestIn(place) }));
  const manifests = [...(root ? [root] : above.slice(0, 1)), ...others];
  const crates = manifests.filter(({ manifest }) => setting(manifest, "publish") !== false).flatMap(crateOf);
  return all ? crates : named.map((name) => crates.find((crate) => crate.name === name) ?? { name });
}
