/** Finds the rule that `always` would have added, for a request or a log entry. */
import { canonical } from "../os/quick-files";
import { ADMIN_PATTERN } from "../policy/patterns";
import { type Remembered, rulesToRemember } from "../policy/remember";
import { judgedTarget } from "../policy/targets";
import type { OperationRecord } from "../recognise/record";
import type { Operation, Push } from "../recognise/vocabulary";
import type { LoadedConfig } from "../settings/config";
import { policyOf } from "../settings/gate-state";
import { settingsFor } from "../settings/settings";

/** What a request and a log entry both say about a command. */
export interface Recorded {
  pattern: string;
  cwd?: string;
  directory?: string;
  agent?: string;
  operations: readonly OperationRecord[];
}

/** As much of the operation as rules look at. */
function operationOf(record: OperationRecord, directory: string): Operation & Partial<Push> {
  const { pattern, also, lease, target = null, remote, url, refs, repository = directory, unusual } = record;
  return {
    pattern,
    also,
    directory,
    repository,
    unusual,
    agentOnly: record.agent_only,
    target: { name: target, implicit: record.implicit_target },
    remote: url === undefined ? undefined : { name: remote, urls: [url], defaultBranch: record.default_branch },
    destinations: refs?.map(({ ref }) => ref),
    ...(lease && { lease, updates: [] }),
  };
}

/** `rules` is empty if the config already allows all that the command did. */
export function rulesForRecorded(recorded: Recorded, loaded: LoadedConfig): Remembered {
  const { pattern, cwd, directory = cwd, agent, operations } = recorded;
  if (pattern !== ADMIN_PATTERN && (directory === undefined || operations.length === 0)) {
    return { obstacle: "an earlier version of tollgate wrote it, and did not record where the command went" };
  }
  const settings = settingsFor(directory ?? "/", loaded);
  if (settings.fault) return { obstacle: settings.fault };
  const policy = policyOf(settings, agent !== undefined);
  const all = operations.map((record) => {
    const operation = operationOf(record, canonical(directory ?? "/"));
    return rulesToRemember(
      { ...operation, target: judgedTarget(operation, settings.protected) },
      policy,
      loaded.config.watch,
    );
  });
  return (
    all.find((each) => "obstacle" in each) ?? { rules: all.flatMap((each) => ("rules" in each ? each.rules : [])) }
  );
}
