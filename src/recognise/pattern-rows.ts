import type { Pattern } from "./vocabulary";

/** By id: the summary, then the examples. */
type Rows = Readonly<Record<string, readonly [summary: string, ...examples: string[]]>>;

/** Those in `optional` are off until a rule or the preset names them. */
export function patterns(usual: Rows, optional: Rows = {}): Pattern[] {
  const list = (rows: Rows, more?: Partial<Pattern>): Pattern[] =>
    Object.entries(rows).map(([id, [summary, ...examples]]) => ({ id, summary, examples, ...more }));
  return [...list(usual), ...list(optional, { optional: true })];
}
