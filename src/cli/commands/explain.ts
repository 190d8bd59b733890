import { commandText } from "../../ask/question";
import { type Assessment, assess, intentOf, isWatched, operationsIn } from "../../gate/assess";
import { inspected } from "../../gate/inspect";
import { shownAs } from "../../gate/intent";
import { withWatchlist } from "../../gate/mcp-watchlist";
import { whyAsked } from "../../gate/why";
import { linkedTools } from "../../install/shims";
import { programName, workingDirectory } from "../../os/paths";
import { peekAtInput } from "../../os/standard-input";
import { actionOf } from "../../policy/decide";
import { remoteIdentity } from "../../policy/remote";
import { locateRule } from "../../policy/rules";
import { findOperations } from "../../recognise/operations";
import { recordsOf } from "../../recognise/record";
import { tableFor } from "../../recognise/tools/all-tools";
import { isPush, type Operation } from "../../recognise/vocabulary";
import { examineAsLastFetched } from "../../remote/examine";
import { maskText } from "../../secrets/mask";
import { type LoadedConfig, tryConfig } from "../../settings/config";
import { settingsFor, watchIn } from "../../settings/settings";
import { world } from "../../shim/real-tool";
import { identifyCaller } from "../../state/caller";
import { configFile } from "../../state/home";
import { isOffByVariable } from "../../state/switch";
import { scriptName } from "../../state/task-runner";
import { command, JSON_FLAG } from "../command";
import { columns, out, printJson, printLines } from "../output";

function why(assessment: Assessment): string {
  const { operation, verdict, ruling, state, approval } = assessment;
  if (verdict === "error") return state.fault ?? "";
  if (verdict === "allowed-off" || verdict === "allowed-paused") return state.switches[0]?.cause ?? "";
  if (verdict === "allowed-session") return "it was allowed for this shell session";
  if (verdict === "allowed-once") {
    return approval ? `request ${approval} was approved` : "a yes to the command that started it covers it";
  }
  if (ruling?.withheld) {
    const harm = operation.harms?.length ? "it would do harm" : "it may lose work that is not yours";
    return `${harm}, which is not covered by ${locateRule(ruling.withheld)}`;
  }
  if (ruling?.rule) return locateRule(ruling.rule);
  if (verdict === "ask") return whyAsked(assessment);
  return `no rule matches, and default_action in ${configFile()} is ${state.config.default_action}`;
}

function missingShim(program: string): string | undefined {
  const tool = programName(program);
  if (linkedTools().includes(tool)) return undefined;
  if (program.includes("/") || tableFor(tool)?.withoutShim)
    return `${tool} has no shim, so only an agent's hook can ask about it: \`tollgate doctor\` checks the hooks`;
  return `${tool} has no shim, so it would run unasked: run \`tollgate install\` where it is on PATH`;
}

/** Says why a command that tollgate recognises is not watched. */
function patternsOff(operations: readonly Operation[], loaded: LoadedConfig): string | undefined {
  const [first] = operations.filter(({ onlyByRule }) => !onlyByRule);
  if (!first || (isPush(first) && first.isRefusedByGit)) return undefined;
  if (isWatched(first, settingsFor(first.directory, loaded), "inside")) {
    return `${first.pattern} applies only inside an agent: add --agent to see what happens there`;
  }
  return `${first.pattern} is off: name it in a rule, or run \`tollgate install --preset recommended\``;
}

/** Keeps "it is not watched" from sounding as if the whole tool were unguarded. */
function aboutTool(program: string, args: readonly string[]): string | undefined {
  if (scriptName([program, ...args])) return "if this runs a script, each command in it is checked when its turn comes";
  const tool = programName(program);
  return tableFor(tool)?.patterns.length ? `tollgate knows ${tool}, and sees no write in this command` : undefined;
}

/** Nobody gives `explain` an empty input on purpose, so that stands for one which is not known. */
function givenInput(): ReturnType<typeof peekAtInput> {
  const input = peekAtInput();
  return input.text ? input : { text: "", problem: "is not known" };
}

/** Other inspections run a program. These only read the package's files, which `explain` may do. */
const PACKAGE_PUBLISH = /^(npm|pnpm|yarn|bun|cargo)-publish$/;

export default command({
  description: "Say what would happen to a command and why, without running it",
  examples: [
    "tollgate explain -- git push origin main",
    "tollgate explain --agent -- ssh web.acme.test reboot",
    "tollgate explain --json -- gh pr merge 7",
  ],
  args: { agent: { type: "boolean", description: "Say what would happen if an agent ran it" }, ...JSON_FLAG },
  rest: { usage: "-- <tool> [arguments]", required: true },
  async run({ agent, json }, [program = "", ...args]) {
    const call = { tool: programName(program), args, cwd: workingDirectory(), env: process.env, stdin: givenInput };
    const loaded = tryConfig();
    const { operations, later } = findOperations(call, world, watchIn(loaded));
    const listed = call.tool.startsWith("mcp__")
      ? withWatchlist(operations, { name: call.tool, input: {} }, watchIn(loaded)(call.cwd), call.cwd)
      : operations;
    const examined = [...listed, ...later].map(async (each) =>
      PACKAGE_PUBLISH.test(each.pattern) ? inspected(each, world) : examineAsLastFetched(each, world),
    );
    const found = intentOf({ call, operations: await Promise.all(examined) }, loaded);
    const caller = { ...identifyCaller(), ...(agent && { agent: "an agent", isUsersHook: false }) };
    const assessment = assess(found, { world, loaded, caller });
    const switchedOff = isOffByVariable();
    const { operation, ruling, state } = assessment ?? {};
    const rule = ruling?.rule;
    const records = assessment ? recordsOf(operationsIn(assessment)) : [];
    const result = {
      pattern: operation?.pattern ?? null,
      action: assessment && !switchedOff ? actionOf(assessment.verdict) : "pass",
      why: switchedOff ? "TOLLGATE=off is set" : assessment ? why(assessment) : "it is not watched",
      reason: rule?.reason,
      target: operation && (records.find(({ pattern }) => pattern === operation.pattern)?.target ?? null),
      directory: operation?.directory,
      remote: operation?.remote?.name && maskText(operation.remote.name),
      urls: operation?.remote?.urls.map(remoteIdentity),
      destinations: operation?.destinations,
      untrusted: state?.ignoredFiles,
      warning: assessment && !switchedOff ? missingShim(program) : undefined,
      hint: assessment || switchedOff ? undefined : (patternsOff(found.operations, loaded) ?? aboutTool(program, args)),
    };
    const harms = records.flatMap((record) => record.harms ?? []);
    for (const warning of (state ?? loaded).warnings) out.warn(warning);
    if (json) return printJson({ ...result, harms, rule: rule ?? null, operations: records });
    out.log(commandText(shownAs(found)));
    const rows = Object.entries({ harm: harms.map(({ text }) => text).join("; "), ...result }).map(([name, value]) => [
      `  ${name}:`,
      [value ?? []].flat().join(", "),
    ]);
    printLines(columns(rows.filter(([, value]) => value)));
  },
});
