/** What a kubectl command would change: the objects for the question, and the harm of deleting some of them. */
import { listOf } from "../../os/text";
import type { Line } from "../tables/format";
import { mayBe, wordsAfter } from "../tables/match";
import type { Harm, Operation, Target, World } from "../vocabulary";
import { type KubernetesObject, type Manifests, manifestsInFiles, manifestsInInput, takesInput } from "./manifests";
import { last } from "./options";

const SHOWN_OBJECTS = 6;
const SHOWN_GAPS = 2;
const DESTROYED: readonly [kinds: RegExp, text: string][] = [
  [/^(ns|namespaces?)$/i, "deletes a namespace and everything in it"],
  [/^(pvc?|persistentvolume(claim)?s?)$/i, "deletes a volume and the data on it"],
];
/** The usual kinds of object that belong to no namespace. */
const CLUSTER_WIDE =
  /^(Namespace|Node|PersistentVolume|CustomResourceDefinition|Cluster.*|.*Class|.*WebhookConfiguration)$/;

function isDeleting(line: Line): boolean {
  return mayBe(line, "delete, replace --force");
}

/** Objects are named as `ns shop`, `pod,pvc --all` or `pod/web pvc/data`. */
function kindsInOperands(line: Line): string[] {
  const operands = wordsAfter(line, "delete|replace");
  const firstCertain = operands.findIndex(({ doubtful }) => !doubtful);
  return operands
    .filter(({ text }, at) => firstCertain < 0 || at <= firstCertain || text.includes("/"))
    .flatMap(({ text }) => text.split(","))
    .map((word) => word.replace(/[./].*/s, ""));
}

function nameOf({ kind, name }: KubernetesObject): string {
  return name ? `${kind} ${name}` : kind;
}

/** A manifest that could not be read may hold a namespace or a volume. */
function harmsOfDeleting({ objects, gaps }: Manifests, kinds: readonly string[] = []): Harm[] {
  const destroyed = DESTROYED.flatMap(([pattern, text]): Harm[] => {
    const names = objects.filter(({ kind }) => pattern.test(kind)).map(nameOf);
    if (names.length > 0) return [{ kind: "destroys", text, details: [listOf(names)] }];
    return kinds.some((kind) => pattern.test(kind)) ? [{ kind: "destroys", text }] : [];
  });
  const text = `may delete a namespace or a volume, because ${gaps[0]}`;
  return gaps.length > 0 ? [...destroyed, { kind: "unchecked", text }] : destroyed;
}

function namespaceOf({ kind, namespace }: KubernetesObject): string | undefined {
  return CLUSTER_WIDE.test(kind) ? undefined : namespace;
}

function linesOf({ objects, gaps }: Manifests): string[] {
  const more = objects.length - SHOWN_OBJECTS;
  return [
    ...objects
      .slice(0, SHOWN_OBJECTS)
      .map((each) => nameOf(each) + (namespaceOf(each) ? ` in namespace ${namespaceOf(each)}` : "")),
    ...(more > 0 ? [`and ${more} more`] : []),
    ...gaps.slice(0, SHOWN_GAPS).map((gap) => `Not all of its objects are known, because ${gap}.`),
  ];
}

/** The namespace in a manifest wins over the context's. kubectl refuses one that differs from `--namespace`. */
function withNamespaces(target: Target, { objects }: Manifests, line: Line): Target {
  if (mayBe(line, "create|delete ns|namespace|namespaces")) return { ...target, details: undefined };
  if (last(line, "-n --namespace") || !objects.some(namespaceOf)) return target;
  const usual = target.details?.replace(/^namespace /, "") ?? "default";
  const inNamespaces = objects.filter(({ kind }) => !CLUSTER_WIDE.test(kind));
  const names = [...new Set(inNamespaces.map(({ namespace }) => namespace ?? usual))];
  return { ...target, details: `${names.length > 1 ? "namespaces" : "namespace"} ${listOf(names)}` };
}

/** Standard input is read only once the command is known to be watched. An approval holds for what was read. */
export function changesOf(line: Line, target: Target, world: World): Partial<Operation> {
  const files = manifestsInFiles(line, world);
  const deletes = isDeleting(line);
  const changes = {
    target: withNamespaces(target, files, line),
    harms: deletes ? harmsOfDeleting(files, kindsInOperands(line)) : [],
    covers: files.covers,
    describe: () => ({ lines: linesOf(files) }),
  };
  if (!takesInput(line)) return changes;
  return {
    ...changes,
    needsInput: true,
    inspect() {
      const input = manifestsInInput(line);
      const lines = linesOf(input);
      return { harms: deletes ? harmsOfDeleting(input) : [], lines, covers: files.covers + input.covers };
    },
  };
}
