import { follow, type Reader, readLast } from "../../audit/query";
import { openParts } from "../../audit/read";
import { counted, jsonLine } from "../../os/text";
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
  description: "Show the audit log, newest last",
  examples: ["tollgate log --since 2h --here", "tollgate log --decision 'denied*' --json"],
  args: {
    limit: {
      type: "string",
      alias: "n",
      description: `Only the last so many (default: ${TABLE_ROWS}; with --json, all)`,
    },
    since: { type: "string", description: "An age (30m, 2h, 7d) or a date" },
    pattern: { type: "string", description: "A pattern id or a glob" },
    decision: { type: "string", description: "A decision or a glob" },
    here: {
      type: "boolean",
      description: "Only this repository with its worktrees, or outside one this directory and below",
    },
    follow: { type: "boolean", alias: "f", description: "Go on printing new entries" },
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
    if (damaged > 0) out.warn(`skipped ${counted(damaged, "damaged line")}`);
    if (args.follow) await follow(parts, query, reader);
    if (shown === 0 && !args.json) out.log("No entries.");
  },
});
