/**
 * Searches the files that a publish would send. They are listed by npm's own library, because `npm pack --dry-run` runs
 * the project's scripts, and in some versions runs `prepare` in spite of `--ignore-scripts`.
 */
import { join, relative, resolve } from "node:path";
import { secretsInFiles } from "../../leaks";
import type { Inspection, World } from "../../vocabulary";
import { field, strings, text } from "../project";
import { type Package, packageAt, workspaceRoot } from "./workspace";

type Packlist = (tree: object, options: { prefix?: string; workspaces?: string[] }) => Promise<string[]>;

async function filesOf(publisher: string, given: Package, world: World): Promise<string[]> {
  const name = text(given.manifest, "name") ?? "";
  // A tarball that is named on the command line stands as a package of that name.
  if (/\.(?:tgz|tar\.gz|tar)$/.test(name)) return [resolve(given.directory, name.replace(/^file:/, ""))];
  if (given.manifest === undefined) return [];

  const built = publisher === "pnpm" && text(field(given.manifest, "publishConfig"), "directory");
  const { directory, manifest } = built ? packageAt(resolve(given.directory, built), world) : given;
  if (manifest === undefined) return [];
  const files = field(manifest, "files");
  const listed = { files: Array.isArray(files) ? strings(files) : undefined, main: text(manifest, "main") };
  // Only npm applies the ignore files of a workspace's root to its members.
  const prefix = publisher === "npm" ? workspaceRoot(directory, world).directory : directory;
  const workspace = prefix === directory ? {} : { prefix, workspaces: [directory] };
  const packlist = require("npm-packlist") as Packlist;
  const paths = await packlist({ path: directory, package: listed, isProjectRoot: true }, workspace);
  return paths.map((path) => join(directory, path));
}

export async function inspectPackages(publisher: string, sent: readonly Package[], world: World): Promise<Inspection> {
  const [first] = sent;
  if (!first) return {};
  const base = sent.length === 1 ? first.directory : workspaceRoot(first.directory, world).directory;
  const files = await Promise.all(sent.map((each) => filesOf(publisher, each, world)));
  const paths = files.flat().map((file) => relative(base, file));
  return { harms: secretsInFiles(paths, base, world.checkTime) };
}
