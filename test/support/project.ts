import { relative } from "node:path";
import { merge } from "../../src/recognise/readings";
import { realWorld } from "../../src/recognise/real-world";
import { readCall } from "../../src/recognise/tools/all-tools";
import { splitWords } from "../../src/recognise/tools/words";
import { Sandbox } from "./sandbox";

/** A workspace: `shop` at the root, with `@acme/web` and the private `docs` under packages/. */
export class Project extends Sandbox {
  constructor() {
    super();
    this.manifest(".", {
      name: "shop",
      version: "1.0.0",
      workspaces: ["packages/*"],
      scripts: { preship: "before", ship: "root-ship", postship: "after", test: "root-test", start: "root-start" },
    });
    this.manifest("packages/web", {
      name: "@acme/web",
      version: "2.0.0",
      scripts: { ship: "web-ship", "web:only": "web-only" },
    });
    this.manifest("packages/docs", { name: "docs", version: "3.0.0", private: true, scripts: { ship: "docs-ship" } });
  }

  manifest(directory: string, content: object) {
    this.write(`work/${directory}/package.json`, JSON.stringify(content));
  }

  /** What the grammar makes of a command line, which may begin with variables. */
  reading(line: string | string[], cwd = this.work) {
    const { command, env } = commandLine(line);
    return readingOf({ tool: command[0], args: command.slice(1), cwd, env: { ...this.env, ...env } });
  }

  /** The pattern of a line, or of the program that it starts. */
  pattern(line: string | string[], cwd = this.work) {
    const { operations = [], calls = [] } = this.reading(line, cwd);
    return [...operations, ...calls.flatMap((call) => readingOf(call).operations ?? [])][0]?.pattern ?? null;
  }

  /** The one operation of a line as `subject in directory`. */
  target(line: string, cwd = this.work) {
    const { operations = [] } = this.reading(line, cwd);
    return operations.map((each) => `${each.subject} in ${relative(this.work, each.directory) || "."}`).join("; ");
  }

  /** The scripts of a line, each with its arguments in place of `"$@"`. */
  scripts(line: string, cwd = this.work) {
    const { scripts = [] } = this.reading(line, cwd);
    return scripts.map((script) => script.line.replace('"$@"', script.args.join(" "))).join("; ");
  }
}

export function commandLine(line: string | string[]) {
  const words = typeof line === "string" ? (splitWords(line) ?? []) : line;
  const start = words.findIndex((word) => !word.includes("="));
  return { command: words.slice(start), env: Object.fromEntries(words.slice(0, start).map((word) => word.split("="))) };
}

/** Rows for `test.each`, from each pattern's command lines. `passes` stands for no pattern. */
export function rows(table: Record<string, string[]>) {
  return Object.entries(table).flatMap(([pattern, lines]) =>
    lines.map((line) => [line, pattern === "passes" ? null : pattern]),
  );
}

function readingOf(call) {
  const world = realWorld(() => undefined);
  const { batches = [], ...reading } = readCall(call, world) ?? {};
  return merge([reading, ...batches.map((batch) => batch.read())]);
}
