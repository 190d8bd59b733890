import { follow, type Reader, readLast } from "../../audit/query";
import { openParts } from "../../audit/read";
import { counted, jsonLine, shellWord } from "../../os/text";
import { command, JSON_FLAG, UsageError } from "../command";
import { queryFor } from "../log-filter";
import { logTable } from "../log-table";
import { out, write } from "../output";

const TABLE_ROWS = 50;

function parseLimit(text: string): number {
  if (!/^\d+$/.test(text)) throw new UsageError("--limit takes a whole number, as in --limit 20");
  return Number(text);
}

export default command({
  description: "List the watched commands and what became of them",
  examples: [
    "tollgate log --since 2h --here",
    "tollgate log --agent claude --target 'prod*'",
    "tollgate log --decision 'denied*' --json",
  ],
  args: {
    limit: {
      type: "string",
      alias: "n",
      description: `Show only this many of the newest (default: ${TABLE_ROWS}; with --json, all)`,
    },
    since: {
      type: "string",
      valueHint: "when",
      description: "Only from this age (30m, 2h, 7d) or date (2026-12-24, today) on",
    },
    pattern: { type: "string", valueHint: "glob", description: "Only this kind of command, such as git-push" },
    decision: { type: "string", valueHint: "glob", description: "Only this outcome, such as allowed or denied" },
    agent: { type: "string", valueHint: "name", description: "Only this agent's commands; `none` for your own" },
    target: { type: "string", valueHint: "glob", description: "Only commands that went to this place" },
    here: {
      type: "boolean",
      description: "Only this repository and its worktrees (outside one: this directory)",
    },
    follow: { type: "boolean", alias: "f", description: "Keep running, and print new entries as they come" },
    ...JSON_FLAG,
  },
  async run(args) {
    const query = queryFor(args);
    const limit = args.limit !== undefined ? parseLimit(args.limit) : args.json ? Number.POSITIVE_INFINITY : TABLE_ROWS;
    const table = logTable(args.follow === true);
    let [shown, damaged] = [0, 0];
    const reader: Reader = {
      entries(batch) {
        if (batch.length === 0) return;
        shown += batch.length;
        write(`${(args.json ? batch.map(jsonLine) : table(batch)).join("\n")}\n`);
      },
      damaged: () => damaged++,
    };
    const parts = openParts();
    readLast(parts, query, limit, reader);
    if (damaged > 0) out.warn(`skipped ${counted(damaged, "damaged line")} in the log`);
    if (args.follow) await follow(parts, query, reader);
    if (shown > 0 || args.json) return;
    out.log("No entries.");
    if (args.target?.includes("*") === false)
      out.log(`--target takes a whole name. For a part of one, try --target ${shellWord(`*${args.target}*`)}.`);
  },
});
