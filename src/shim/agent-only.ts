/** Tools such as ssh and psql are asked about only inside an agent. A person's own commands pass without being read. */

import { isPresent, namesIn } from "../os/quick-files";
import { patternsOf } from "../recognise/tables/engine";
import { tableFor } from "../recognise/tools/all-tools";
import { MARKERS } from "../state/ancestry";
import { runsDirectory } from "../state/home";
import { isNamedInConfig, someConfigText } from "./listed";

/** Errs towards yes: a marker may be left over in a person's terminal, and a `tollgate run` may have been killed. */
export function mayBeInsideAgent(): boolean {
  if (MARKERS.some((marker) => process.env[marker])) return true;
  const runs = isPresent(runsDirectory()) ? namesIn(runsDirectory()).filter((name) => !name.startsWith(".")) : [];
  if (runs.length === 0) return false;
  const { lineage } = require("../os/processes") as typeof import("../os/processes");
  return lineage().some(({ pid }) => runs.includes(String(pid)));
}

/** The fast lane relies on this, so it may depend on no file but the `watchFiles`. */
export function isWatchedOnlyInAgents(tool: string): boolean {
  const table = tableFor(tool);
  // A manager such as poetry has only an agent's pattern, but what it starts is watched for everyone.
  const patterns = table?.agentOnly ? patternsOf(table) : [];
  if (patterns.length === 0 || !patterns.every((pattern) => pattern.agentOnly) || isNamedInConfig(tool)) return false;
  // A rule reaches a person only with `"agent": false` or a pattern's exact id, so most configs need not be parsed.
  // JSON may spell either with escapes.
  const signs = ["false", "\\u", ...patterns.map(({ id }) => id)];
  if (!someConfigText((text) => signs.some((sign) => text.toLowerCase().includes(sign)))) return true;
  const { isPatternOn } = require("../policy/patterns") as typeof import("../policy/patterns");
  const { tryConfig } = require("../settings/config") as typeof import("../settings/config");
  const { named } = tryConfig().watching;
  return !patterns.some((pattern) => isPatternOn(pattern, named, "outside"));
}
