import { renderUsage } from "citty";
import { description, version } from "../../package.json";
import { isTerminal } from "../os/terminal";
import { GROUPS, listCommands } from "./all-commands";
import type { CliCommand } from "./command";
import { wrapped, write } from "./output";

function examples(lines: readonly string[]): string {
  return ["EXAMPLES", "", ...lines.map((line) => `  ${line}`)].join("\n");
}

const NAME_COLUMNS = 15;

export async function printOverview(): Promise<void> {
  const lines = [...wrapped("", `${description}.`), "", `USAGE tollgate <command> [OPTIONS]   (version ${version})`];
  for (const [title, names] of Object.entries(GROUPS)) {
    const rows = (await listCommands(names)).flatMap(([name, summary]) =>
      wrapped(`  ${name}`.padEnd(NAME_COLUMNS), summary),
    );
    lines.push("", title, ...rows);
  }
  write(`${lines.join("\n")}\n\n${examples(["tollgate setup", "tollgate run -- claude", "tollgate undo --help"])}\n`);
}

/** citty never breaks a line. An option's description goes on below itself. */
function fitted(line: string): string[] {
  const [, lead = "", text = line] = /^(.*\S {3,})(\S.*)$/.exec(line) ?? [];
  return Bun.stringWidth(line) <= 80 ? [line] : wrapped(lead, text);
}

export async function printHelp(name: string, command: CliCommand): Promise<void> {
  const meta = { name: `tollgate ${name}`, description: command.description };
  const rendered = await renderUsage({ meta, args: command.args });
  const usage = rendered.replace(/USAGE.*/, (line) => `${line}${command.rest?.usage ?? ""}`).replace(/ +$/gm, "");
  const text = `${usage.trimEnd().split("\n").flatMap(fitted).join("\n")}\n\n${examples(command.examples)}\n`;
  write(isTerminal(1) && !process.env.NO_COLOR ? text : Bun.stripANSI(text));
}
