/** Finds the Kubernetes objects in the files that kubectl is given. Only their kinds and names are kept. */
import { join, relative, resolve } from "node:path";
import { attempt } from "../../os/errors";
import { sha256 } from "../../os/text";
import type { Line } from "../tables/format";
import type { World } from "../vocabulary";
import { isOn, values } from "./options";
import { field, parseJson, strings, text } from "./project";

const MOST_PATHS = 2000;
const MOST_MEGABYTES = 20;
const KUSTOMIZATIONS = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const GENERATORS = { configMapGenerator: "ConfigMap", secretGenerator: "Secret" };

export interface KubernetesObject {
  kind: string;
  name?: string;
  namespace?: string;
}

export interface Manifests {
  objects: KubernetesObject[];
  /** Why there may be more objects, each as a clause such as `web.yaml is not valid YAML`. */
  gaps: string[];
  /** A hash of everything that was read. */
  covers: string;
}

/** What one search has read so far, and what it has had to leave out. */
interface Search {
  cwd: string;
  world: World;
  gaps: string[];
  hashes: string[];
  paths: number;
  characters: number;
}

function listAt(data: unknown, key: string): unknown[] {
  const value = field(data, key);
  return Array.isArray(value) ? value : [];
}

/** A parser's own message may quote a secret, so it is left out. */
function documentsIn(content: string, where: string, gaps: string[]): unknown[] {
  const documents = attempt(() => [Bun.YAML.parse(content)].flat()) ?? attempt(() => [parseJson(content)]);
  if (!documents) gaps.push(`${where} is not valid YAML or JSON`);
  return documents?.filter((document) => document !== null) ?? [];
}

function objectsIn(content: string, where: string, gaps: string[]): KubernetesObject[] {
  const items = documentsIn(content, where, gaps).flatMap((each) =>
    field(each, "items") ? listAt(each, "items") : [each],
  );
  const objects = items.flatMap((item) => {
    const [kind, metadata] = [text(item, "kind"), field(item, "metadata")];
    const name = text(metadata, "name") ?? text(metadata, "generateName");
    return kind && !field(item, "items") ? [{ kind, name, namespace: text(metadata, "namespace") }] : [];
  });
  if (objects.length < items.length) gaps.push(`${where} holds something that is not a Kubernetes object`);
  return objects;
}

/** Every path counts, so that a loop of links or of kustomizations comes to an end. */
function mayVisit(search: Search): boolean {
  if (++search.paths <= MOST_PATHS && search.characters <= MOST_MEGABYTES * 1_000_000) return true;
  search.gaps.push(`there are more than ${MOST_PATHS} files or ${MOST_MEGABYTES} MB`);
  return false;
}

function shown(path: string, { cwd }: Search): string {
  return path.startsWith(`${cwd}/`) ? relative(cwd, path) : path;
}

/** Undefined if the file does not exist, which kubectl reports by itself. */
function contentOf(path: string, search: Search): string | undefined {
  const read = attempt(() => ({ content: search.world.readFile(path) }));
  if (!read) search.gaps.push(`${shown(path, search)} cannot be read beforehand`);
  if (read?.content === undefined) return read ? undefined : "";
  search.characters += read.content.length;
  search.hashes.push(sha256(read.content));
  return read.content;
}

/** In a directory kubectl takes the files with these endings, and goes deeper only with `--recursive`. */
function objectsAt(path: string, depth: number, search: Search, isNamed = true): KubernetesObject[] {
  if (!mayVisit(search)) return [];
  const entries = search.world.list(path).toSorted();
  if (entries.length > 0)
    return depth > 0 ? entries.flatMap((name) => objectsAt(join(path, name), depth - 1, search, false)) : [];
  if (!isNamed && !/\.(json|ya?ml)$/.test(path)) return [];
  return objectsIn(contentOf(path, search) ?? "", shown(path, search), search.gaps);
}

function kustomizedAt(directory: string, search: Search): KubernetesObject[] {
  const entries = search.world.list(directory);
  const name = KUSTOMIZATIONS.find((each) => entries.includes(each));
  if (!name) {
    search.gaps.push(`no kustomization was found at ${shown(directory, search)}`);
    return [];
  }
  const file = join(directory, name);
  const [settings] = documentsIn(contentOf(file, search) ?? "", shown(file, search), search.gaps);
  if (field(settings, "helmCharts") || field(settings, "generators"))
    search.gaps.push(`${shown(file, search)} has other programs make objects`);
  const parts = ["resources", "bases", "components"].flatMap((key) => strings(field(settings, key)));
  const included = parts.flatMap((part) => {
    const path = resolve(directory, part);
    if (!mayVisit(search)) return [];
    if (search.world.list(path).length > 0) return kustomizedAt(path, search);
    const content = contentOf(path, search);
    if (content === undefined) search.gaps.push(`${part} is not on this machine`);
    return objectsIn(content ?? "", shown(path, search), search.gaps);
  });
  const generated = Object.entries(GENERATORS).flatMap(([key, kind]) =>
    listAt(settings, key).map((each): KubernetesObject => ({ kind, name: text(each, "name") })),
  );
  // A patch changes what is sent, so an approval depends on it too.
  const patches = [...listAt(settings, "patches"), ...listAt(settings, "patchesStrategicMerge")];
  for (const path of strings(patches.map((patch) => text(patch, "path") ?? patch)))
    if (!path.includes("\n") && mayVisit(search)) contentOf(resolve(directory, path), search);
  return [...included, ...generated].map((object) => renamed(object, settings));
}

function renamed(object: KubernetesObject, kustomization: unknown): KubernetesObject {
  const [namespace, prefix = "", suffix = ""] = ["namespace", "namePrefix", "nameSuffix"].map((key) =>
    text(kustomization, key),
  );
  if (object.kind === "Namespace") return { ...object, name: namespace ?? object.name };
  return { ...object, name: object.name && prefix + object.name + suffix, namespace: namespace ?? object.namespace };
}

function fileNames(line: Line): string[] {
  return values(line, "-f --filename").flatMap((value) => value.split(","));
}

function isInput(name: string): boolean {
  return name === "-" || name === "/dev/stdin";
}

export function takesInput(line: Line): boolean {
  return fileNames(line).some(isInput);
}

/** kubectl expands a `*` itself if the shell has left it. */
function pathsOf(name: string, { cwd, gaps }: Search): string[] {
  if (/^https?:\/\//.test(name)) {
    gaps.push(`${name} is not on this machine`);
    return [];
  }
  const matches = /[*?[]/.test(name) && attempt(() => [...new Bun.Glob(name).scanSync({ cwd, onlyFiles: false })]);
  return (matches && matches.length > 0 ? matches.toSorted() : [name]).map((each) => resolve(cwd, each));
}

/** The objects of `-f` and `-k`, apart from those on standard input. */
export function manifestsInFiles(line: Line, world: World): Manifests {
  const search: Search = { cwd: line.cwd, world, gaps: [], hashes: [], paths: 0, characters: 0 };
  const depth = isOn(line, "-R --recursive") ? Number.POSITIVE_INFINITY : 1;
  const paths = fileNames(line).flatMap((name) => (isInput(name) ? [] : pathsOf(name, search)));
  const objects = [
    ...paths.flatMap((path) => objectsAt(path, depth, search)),
    ...values(line, "-k --kustomize").flatMap((name) => kustomizedAt(resolve(line.cwd, name), search)),
  ];
  return { objects, gaps: [...new Set(search.gaps)], covers: sha256(search.hashes.join()) };
}

/** kubectl still gets every byte of it. The input of a script's step does not exist yet. */
export function manifestsInInput({ stdin }: Line): Manifests {
  const { text: content, problem } = stdin?.() ?? { text: "" };
  const gaps = problem ? [`its standard input ${problem}`] : [];
  return { objects: objectsIn(content, "its standard input", problem ? [] : gaps), gaps, covers: sha256(content) };
}
