/** Finds out what a saved plan would do, by asking Terraform or OpenTofu to show it. */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { captureDetached } from "../../os/spawn";
import { counted, sha256 } from "../../os/text";
import type { Call, Inspection } from "../vocabulary";
import { field, strings, text } from "./project";

const LIMITS = { ms: 14_000, bytes: 200_000_000 };
const SHOWN_RESOURCES = 8;

interface Change {
  address: string;
  actions: readonly string[];
}

/** The plan also holds the values of its resources, which may be secrets. Only their addresses are used. */
function changesIn(plan: unknown): Change[] {
  const listed = field(plan, "resource_changes");
  return (Array.isArray(listed) ? listed : []).map((each) => ({
    address: text(each, "address") ?? "a resource",
    actions: strings(field(field(each, "change"), "actions")),
  }));
}

function describeChange({ address, actions }: Change): string {
  return `${actions.length > 1 ? "replace" : actions[0]} ${address}`;
}

function firstOf(changes: readonly Change[]): string[] {
  const more = changes.length - SHOWN_RESOURCES;
  return [...changes.slice(0, SHOWN_RESOURCES).map(describeChange), ...(more > 0 ? [`and ${more} more`] : [])];
}

export async function inspectPlan(file: string, { tool, cwd, env }: Call): Promise<Inspection> {
  // Reading a pipe would take the plan away from the apply.
  if (!statSync(resolve(cwd, file)).isFile()) throw new Error(`${file} is not a regular file`);
  // The options in TF_CLI_ARGS are meant for the apply, and `show` would refuse them.
  const variables = { ...env, TF_CLI_ARGS: "", TOLLGATE: "off" };
  const output = await captureDetached([tool, "show", "-json", file], { cwd, env: variables }, LIMITS);
  if (!output?.length) throw new Error(`\`${tool} show\` failed, or took more than ${LIMITS.ms / 1000} seconds`);

  const changes = changesIn(JSON.parse(output.toString()));
  const doing = (action: string): Change[] => changes.filter(({ actions }) => actions.includes(action));
  const [added, changed, deleted] = [doing("create"), doing("update"), doing("delete")];
  const summary = `The plan adds ${added.length}, changes ${changed.length} and destroys ${deleted.length}.`;
  const loss = `deletes or replaces ${counted(deleted.length, "resource")}`;
  return {
    // The file itself may be too large to be read.
    covers: sha256(output.toString()),
    harms: deleted.length > 0 ? [{ kind: "destroys", text: loss, details: firstOf(deleted) }] : [],
    lines: [summary, ...firstOf([...changed, ...added].filter(({ actions }) => !actions.includes("delete")))],
  };
}
