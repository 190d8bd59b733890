import { isInstalled } from "../../install/shims";
import { activePatterns, watchedTools } from "../../policy/patterns";
import { allTables } from "../../recognise/tools/all-tools";
import type { Settings } from "../../settings/settings";
import type { Finding } from "./finding";

/** Names the tools on PATH that have built-in patterns which nothing has switched on. */
export function checkPatterns(settings: Settings): Finding[] {
  const active = new Set(activePatterns(settings).map(({ id }) => id));
  const withOff = allTables().filter(({ patterns }) => patterns.some(({ id }) => !active.has(id)));
  const installed = withOff.flatMap(({ names }) => names.find(isInstalled) ?? []);
  if (installed.length === 0) return [];
  const watched = watchedTools(settings);
  const { true: partly = [], false: not = [] } = Object.groupBy(
    installed,
    (tool) => `${watched.includes(tool)}` as const,
  );
  const more = [not.join(", "), partly.length > 0 && `more commands of ${partly.join(", ")}`];
  const message = `tollgate could also watch ${more.filter(Boolean).join(", and ")}`;
  const fix = "if you want that, run `tollgate install --preset recommended`";
  return [{ check: "patterns", level: "note", message, fix }];
}
