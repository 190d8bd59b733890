import { workingDirectory } from "../../os/paths";
import { judgedTarget } from "../../policy/targets";
import { configuredDatabase } from "../../recognise/databases/project-database";
import { maskText } from "../../secrets/mask";
import type { Settings } from "../../settings/settings";
import { world } from "../../shim/real-tool";
import type { Finding } from "./finding";

/** Warns if the project's own code would connect to a database on another machine, where tollgate cannot see it write. */
export function checkDatabase(settings: Settings): Finding[] {
  const cwd = workingDirectory();
  const sources = [
    { source: "the project's .env", env: {} },
    { source: "this shell's environment", env: process.env },
  ];
  for (const { source, env } of sources) {
    const found = configuredDatabase({ cwd, env }, world);
    const target = judgedTarget({ pattern: "db-write", directory: cwd, target: found }, settings.protected);
    if (!target?.name || target.local) continue;
    const place = maskText(target.name) + (target.details ? ` (${target.details})` : "");
    const message = `${source} points at the database ${place}, which is not local. A script or a test that reaches it through a library stays out of tollgate's sight`;
    const fix = "point it at a local database while agents work here, or give it a user who may only read";
    return [{ check: "database", level: "warning", message, fix }];
  }
  return [];
}
