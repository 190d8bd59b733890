// Writes docs/patterns.md from the tables in src/recognise/tools, or to the path given.
import { join } from "node:path";
import { patternsOf } from "../src/recognise/tables/engine";
import type { Table } from "../src/recognise/tables/format";
import { allTables } from "../src/recognise/tools/all-tools";
import type { Pattern } from "../src/recognise/vocabulary";

const MOST_EXAMPLES = 3;

function code(texts: readonly string[], separator: string): string {
  return texts.map((text) => `\`${text}\``).join(separator);
}

function row(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function whenOn({ optional, agentOnly }: Pattern): string {
  if (agentOnly) return "preset, in an agent";
  return optional ? "preset" : "always";
}

function section(table: Table): string {
  const rows = patternsOf(table).map((pattern) => {
    const { id, summary, examples } = pattern;
    return row([code([id]), summary, code(examples.slice(0, MOST_EXAMPLES), "<br>"), whenOn(pattern)]);
  });
  const head = ["| Pattern | Covers | Examples | On |", "| --- | --- | --- | --- |"];
  return [`## ${table.names.join(", ")}`, "", ...head, ...rows].join("\n");
}

function linkTo({ names }: Table): string {
  return `[${names[0]}](#${names.join("-").replaceAll(".", "")})`;
}

const withPatterns = allTables().filter(({ patterns }) => patterns.length > 0);
const others = allTables().flatMap(({ names, patterns }) => (patterns.length > 0 ? [] : names));

const page = `<!-- Written by scripts/patterns-doc from the tables in src/recognise/tools. Edit those and run it again. -->
# Patterns

This page lists every command that tollgate watches, tool by tool. A **pattern** is the name for one kind of command,
such as \`git-push\`. Your [rules](configuration.md#write-rules) and the log use these names.

Go to: ${withPatterns.map(linkTo).toSorted().join(", ")}.

To see which pattern a command has without running it, use \`tollgate explain --agent -- <command>\`. A command that
has no pattern passes, and so do requests for help and dry runs that change nothing.

The last column of each table says when the pattern is on:

- **always**: after any \`tollgate install\` or \`tollgate setup\`.
- **preset**: with the [recommended preset](configuration.md#what-the-preset-does), which \`tollgate setup\` chooses.
  To switch on one pattern without the preset, write a rule such as \`{ "pattern": "docker-push", "action": "prompt" }\`
  and run \`tollgate install\`.
- **preset, in an agent**: with the preset, but only for commands that an agent runs.
  [Beyond git](beyond-git.md) explains how their reads are told from their writes.

A request through \`gh api\` has the same pattern as the gh command that does the same thing.

Some tools have no patterns of their own, because they only run other commands. They are judged by
[what they would run](scripts.md): ${code(others, ", ")}.

${withPatterns.map(section).join("\n\n")}
`;

await Bun.write(process.argv[2] ?? join(import.meta.dir, "../docs/patterns.md"), page);
