/** What `install`, `setup` and `uninstall` say about what they change. */

import { type HookAddition, hookCommand } from "../install/hooks/registration";
import type { Plan } from "../install/plan";
import { blockLines } from "../install/shells/block";
import type { Edit } from "../os/dotfiles";
import { withTilde } from "../os/paths";
import { listOf } from "../os/text";
import { tableFor } from "../recognise/tools/all-tools";
import { configFile, inHome } from "../state/home";
import { wrapped } from "./output";

/** Says in one line what was added to a file. A dry run also shows the text that would be written. */
function describeAddition(
  { file, before, after }: Edit,
  details: string[],
  dryRun: boolean,
  what = "tollgate's lines for PATH",
): string[] {
  if (after === before) return [`${withTilde(file)} already has ${what}`];
  if (!dryRun) return [`Added ${what} to ${withTilde(file)}`];
  const verb = before === undefined ? "Would create" : "Would write to";
  return [`${verb} ${withTilde(file)}:`, ...details.map((line) => `  ${line}`)];
}

function hookLines({ agent }: HookAddition): string[] {
  const { registration } = agent;
  const places = typeof registration === "function" ? ["plugin"] : registration.handlers.map(({ event }) => event);
  return [...new Set(places)].map((place) => `${place}: ${hookCommand(agent)}`);
}

export function describePlan({ tools, preset, blocks = [], hooks = [] }: Plan, dryRun = false): string[] {
  return [
    ...wrapped(
      "",
      `${dryRun ? "Would install" : "Installed"} shims in ${withTilde(inHome("bin"))} for ${tools.join(", ")}`,
    ),
    ...(preset?.lines ?? []).map((line) => `${dryRun ? "Would add" : "Added"} to ${withTilde(configFile())}: ${line}`),
    ...hooks.flatMap((hook) => describeAddition(hook, hookLines(hook), dryRun, `${hook.agent.name}'s hook`)),
    ...blocks.flatMap((block) => describeAddition(block, blockLines(block.command), dryRun)),
  ];
}

/** With the first question below it, the list must leave the plan on a screen of 24 lines. */
const MOST_TOOLS = 110;

/** `yarnpkg` and `typeorm-ts-node-esm` say nothing new beside `yarn` and `typeorm`. */
function withoutLongerNames(tools: readonly string[]): string[] {
  return tools.filter((tool) => {
    const [usual = tool] = tableFor(tool)?.names ?? [];
    return tool === usual || !tool.startsWith(usual) || !tools.includes(usual);
  });
}

/** What `setup` is about to do. */
export function describeSetup({ tools, agentTools, blocks = [], hooks = [] }: Plan): string[] {
  const paragraph = (lead: string, items: readonly string[], most = items.length): string[] =>
    items.length > 0 ? wrapped("", `${lead} ${listOf(items, most)}.`) : [];
  const forEveryone = withoutLongerNames(tools.filter((tool) => !agentTools.includes(tool)));
  const files = blocks.map(({ file }) => withTilde(file));
  const agents = hooks.map(({ agent }) => agent.name);
  return [
    ...paragraph("tollgate will watch", forEveryone, MOST_TOOLS),
    ...paragraph(
      "When an agent runs them, it will also watch",
      withoutLongerNames(agentTools),
      Math.max(MOST_TOOLS - forEveryone.length, 5),
    ),
    "",
    ...paragraph(`It will put ${withTilde(inHome("bin"))} on PATH in`, files),
    ...paragraph("It will add a hook to the settings of", agents),
    "`tollgate uninstall` takes all of that out again.",
  ];
}

/** Says what the user must do in each agent before its new hook works. */
export function activations({ hooks = [] }: Plan): string[] {
  return hooks.flatMap(({ before, after, agent }) => (before !== after && agent.activation) || []);
}

export function describeRemoval(edits: readonly Edit[], addition: string): string[] {
  return edits.map(({ file, after }) =>
    after === undefined
      ? `Removed ${withTilde(file)}, which held only tollgate's ${addition}.`
      : `Removed the ${addition} from ${withTilde(file)}.`,
  );
}
