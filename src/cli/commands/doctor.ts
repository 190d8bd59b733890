import { printable } from "../../os/text";
import { gateState } from "../../settings/gate-state";
import { identifyCaller } from "../../state/caller";
import { command, JSON_FLAG } from "../command";
import { checkHooks, checkRunningAgents } from "../doctor/agents";
import { askTestQuestion, checkChannels } from "../doctor/channels";
import { checkEditors } from "../doctor/editors";
import { checkFastLane } from "../doctor/fast-lane";
import type { Finding } from "../doctor/finding";
import { checkGit } from "../doctor/git";
import { checkConfig, checkPermissions, checkShims } from "../doctor/home";
import { checkLoginShells } from "../doctor/login";
import { checkThisShell, resolveTools } from "../doctor/path";
import { checkPatterns } from "../doctor/patterns";
import { checkSwitches } from "../doctor/switches";
import { columns, printJson, printLines, terminalWidth, wrapped } from "../output";

/** In a pipe each finding and each fix is one line. */
function table(findings: readonly Finding[]): string[] {
  const rows = findings.flatMap(({ check, level, message, fix }) => [
    [level, check, printable(message)],
    ...(fix ? [["", "", printable(`fix: ${fix}`)]] : []),
  ]);
  const width = terminalWidth();
  return columns(rows).flatMap((line, index) => {
    const text = rows[index]?.at(-1)?.trimEnd() ?? "";
    return width ? wrapped(line.slice(0, -text.length), text, width) : line;
  });
}

export default command({
  description: "Check that this shell, new shells and agents are protected",
  examples: ["tollgate doctor", "tollgate doctor --ask"],
  args: { ask: { type: "boolean", description: "Also send a harmless test question" }, ...JSON_FLAG },
  async run({ ask, json }) {
    const caller = identifyCaller();
    const settings = gateState(caller);
    const channels = await checkChannels(settings, caller);
    const findings = [
      ...checkSwitches(settings),
      ...checkShims(settings),
      ...checkFastLane(),
      ...checkGit(),
      ...checkThisShell(settings),
      ...(await checkLoginShells(settings)),
      ...checkConfig(settings),
      ...checkPatterns(settings),
      ...checkPermissions(),
      ...checkHooks(),
      ...checkRunningAgents(settings),
      ...channels.map(({ unseen: _, ...finding }) => finding),
      ...checkEditors(),
      ...(ask ? [await askTestQuestion(settings, caller)] : []),
    ];
    const isProtected = !findings.some(({ level }) => level === "unprotected");
    const broken = findings.some(({ level }) => level === "broken");
    const but = broken
      ? "something is broken"
      : channels.some(({ unseen }) => unseen) && "an agent's question would be shown nowhere";
    const verdict = !isProtected ? "NOT protected" : but ? `gated, but ${but}` : "protected";
    if (json) printJson({ protected: isProtected, tools: resolveTools(settings, process.env.PATH), findings });
    else printLines([...table(findings), "", `This shell is ${verdict}.`]);
    return isProtected && !broken ? 0 : 1;
  },
});
