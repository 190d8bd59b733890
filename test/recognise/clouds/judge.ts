/** What the tables make of a cloud's command, without running anything. */
import { realWorld } from "../../../src/recognise/real-world";
import { readCall } from "../../../src/recognise/tools/all-tools";
import { commandLine } from "../../support/project";
import type { Sandbox } from "../../support/sandbox";

const world = realWorld(() => undefined);

export function readingOf(line: string | string[], box: Sandbox) {
  const { command, env } = commandLine(line);
  return readCall({ tool: command[0], args: command.slice(1), cwd: box.work, env: { ...box.env, ...env } }, world);
}

/** `pass`, `write`, `delete`, or `destroys` for a command with harm. */
export function verdictOf(line: string | string[], box: Sandbox) {
  const [operation] = readingOf(line, box)?.operations ?? [];
  if (!operation || operation.target?.local) return "pass";
  if (operation.harms?.some(({ kind }) => kind === "destroys")) return "destroys";
  return operation.pattern.endsWith("-delete") ? "delete" : "write";
}
