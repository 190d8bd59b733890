import type { Table } from "../tables/format";
import type { Call, Reading, World } from "../vocabulary";
import { expand, shellScript } from "./git/alias";
import { isBuiltIn, isHarmlessBuiltIn, isInert, isPushing } from "./git/commands";
import { type Config, installedCommands, readConfig } from "./git/config";
import { directoryOf, type Invocation, parseInvocation } from "./git/invocation";
import { operationsOf, unknownPush } from "./git/operation";
import { parsePush } from "./git/push";

/** The pass-through calls `read` itself, without the engine. */
export const git: Omit<Table, "read"> & { read(call: Call, world: World): Reading } = {
  names: ["git"],
  patterns: [
    {
      id: "git-push",
      summary: "any push",
      mcp: "push_files create_or_update_file delete_file create_branch",
      examples: ["git push", "git -C . push -u origin main", "git subtree push --prefix docs origin pages"],
    },
    {
      id: "git-push-force",
      summary: "a push that may overwrite commits",
      examples: ["git push -f", "git push --force-with-lease", "git push origin +main", "git push --mirror"],
    },
    {
      id: "git-push-delete",
      summary: "a push that removes branches or tags",
      examples: ["git push --delete origin old", "git push origin :old", "git push --prune --all"],
    },
    {
      id: "git-lfs-push",
      summary: "uploading large files without a push",
      agentOnly: true,
      examples: ["git lfs push --all origin"],
    },
  ],
  read(call, world) {
    const invocation = parseInvocation(call.args);
    if (!invocation || invocation.args[0] === "--help") return {};
    const known = isBuiltIn(invocation.command) || isPushing(invocation.command);
    return known ? readCommand(invocation, call, world) : readAlias(invocation, call, world);
  },
};

function readCommand(invocation: Invocation, call: Call, world: World, config?: Config): Reading {
  if (isInert(invocation.command)) return {};
  const context = { invocation, call, world };
  // A Mac's disk ignores case, so `git LFS` finds git-lfs too.
  if (invocation.command.toLowerCase() === "lfs") {
    const { lfsPush } = require("./git/lfs") as typeof import("./git/lfs");
    return { operations: lfsPush(context, config), startsCommands: true };
  }
  const push = parsePush(invocation);
  if (!push) return { startsCommands: true };
  return { operations: operationsOf(push, context, config ?? readConfig(context)), startsCommands: true };
}

/** A name that is no built-in: an alias, an external `git-foo`, or a typo that git may correct. */
function readAlias(invocation: Invocation, call: Call, world: World): Reading {
  const context = { invocation, call, world };
  const config = readConfig(context);
  let expansion = config && expand(context, config);
  // A program of the same name wins over an alias. Finding that out costs a call, so it is done only for a push.
  if (config && expansion && !expansion.corrected && isPushing(expansion.invocation.command)) {
    expansion = expand(context, config, installedCommands(context));
  }
  if (!config || !expansion) return { operations: [unknownPush(directoryOf(invocation, call))], startsCommands: true };

  const target = expansion.invocation;
  if (expansion.shell) return { scripts: [shellScript(expansion.shell, target, call)], startsCommands: true };
  const sameConfig = target.options.length === invocation.options.length;
  const reading = readCommand(target, call, world, sameConfig ? config : undefined);
  const isHarmless = expansion.names.length > 0 && !expansion.corrected && isHarmlessBuiltIn(target.command);
  // Even for `status`, since a program of the alias's name may run in its place.
  return { ...reading, startsCommands: true, ...(isHarmless && { alias: invocation.command }) };
}
