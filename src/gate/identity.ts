/** When two commands count as the same. */
import { canonical } from "../os/quick-files";
import { sha256 } from "../os/text";
import type { Call, Operation, World } from "../recognise/vocabulary";

function hash(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts));
}

function pushOf({ remote, destinations, updates }: Operation): unknown[] {
  return [remote?.urls, destinations, updates?.map((update) => [update.destination, update.commit, update.force])];
}

/** The same for a retry, whatever has been committed since. */
export function commandHash({ tool, args, cwd }: Call): string {
  return hash(tool, args, cwd);
}

/** What an approval is good for: this command with these commits. */
export function approvalKey(call: Call, operations: readonly Operation[], world: World): string {
  const parts = operations.map((operation) => {
    const { gitOptions, directory, pattern, subject } = operation;
    const head = world.git([...(gitOptions ?? ["-C", directory]), "rev-parse", "--verify", "--quiet", "HEAD"], call);
    return [pattern, canonical(directory), head?.stdout, subject, pushOf(operation)];
  });
  return hash(commandHash(call), parts);
}

/** A push whose commits are known is the same push however it is spelled. */
export function effectHash(call: Call, operation: Operation): string {
  const what = operation.updates?.length ? pushOf(operation) : [call.tool, call.args];
  return hash(operation.pattern, canonical(operation.directory), what);
}
