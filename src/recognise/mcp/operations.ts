import type { Operation, World } from "../vocabulary";
import { serverOperation } from "./any-server";
import type { McpCall } from "./call";
import { githubOperations } from "./github";
import type { ConfiguredServer } from "./servers";

/** A tool of GitHub's gets the pattern of its twin in git or gh and no other, so that one rule covers both. */
export function operationsOfMcp(
  call: McpCall,
  servers: readonly ConfiguredServer[],
  cwd: string,
  world: World,
): Operation[] {
  const twins = githubOperations(call, cwd, world);
  return twins.length > 0 ? twins : [serverOperation(call, servers, cwd, world) ?? []].flat();
}
