import { renderUsage } from "citty";
import { description, version } from "../../package.json";
import { isTerminal } from "../os/terminal";
import { listCommands } from "./all-commands";
import type { CliCommand } from "./command";
import { columns, write } from "./output";

function examples(lines: readonly string[]): string {
  return ["EXAMPLES", "", ...lines.map((line) => `  ${line}`)].join("\n");
}

export async function printOverview(): Promise<void> {
  const rows = (await listCommands()).map(([name, summary]) => [`  ${name}`, summary]);
  const usage = ["USAGE tollgate <command> [OPTIONS]", "", "COMMANDS", "", ...columns(rows)].join("\n");
  const more = examples(["tollgate install", "tollgate run -- claude", "tollgate approve --help"]);
  write(`${description} (tollgate v${version})\n\n${usage}\n\n${more}\n`);
}

export async function printHelp(name: string, command: CliCommand): Promise<void> {
  const meta = { name: `tollgate ${name}`, description: command.description };
  const rendered = await renderUsage({ meta, args: command.args });
  const usage = rendered.replace(/USAGE.*/, (line) => `${line}${command.rest?.usage ?? ""}`).replace(/ +$/gm, "");
  const text = `${usage.trimEnd()}\n\n${examples(command.examples)}\n`;
  write(isTerminal(1) && !process.env.NO_COLOR ? text : Bun.stripANSI(text));
}
