import { printable } from "../../os/text";
import { gateState } from "../../settings/gate-state";
import { identifyCaller } from "../../state/caller";
import { command, JSON_FLAG } from "../command";
import { findingsFor } from "../doctor/all-checks";
import { askTestQuestion, hasUnseenQuestions } from "../doctor/channels";
import type { Finding } from "../doctor/finding";
import { resolveTools } from "../doctor/path";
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

function verdictOn(findings: readonly Finding[]): string {
  const count = (wanted: Finding["level"]): number => findings.filter(({ level }) => level === wanted).length;
  if (count("unprotected") > 0) return "This shell is NOT protected.";
  if (count("broken") > 0) return "This shell is protected, but something above is broken and needs fixing.";
  if (hasUnseenQuestions(findings)) return "This shell is protected, but you would not see an agent's question.";
  return "This shell is protected.";
}

export default command({
  description: "Check that this shell, new shells and agents are protected",
  examples: ["tollgate doctor", "tollgate doctor --ask"],
  args: { ask: { type: "boolean", description: "Also send a harmless test question" }, ...JSON_FLAG },
  async run({ ask, json }) {
    const caller = identifyCaller();
    const state = gateState(caller);
    const findings = await findingsFor("doctor", { state, caller });
    if (ask) findings.push(await askTestQuestion(state, caller));
    const isProtected = !findings.some(({ level }) => level === "unprotected");
    if (json) printJson({ protected: isProtected, tools: resolveTools(state, process.env.PATH), findings });
    else printLines([...table(findings), "", verdictOn(findings)]);
    return isProtected && !findings.some(({ level }) => level === "broken") ? 0 : 1;
  },
});
