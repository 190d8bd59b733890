import { openApprovals } from "../../ask/answering";
import { commandText } from "../../ask/question";
import { pendingRequests, publicView, type Request } from "../../ask/requests";
import { countEntries } from "../../audit/read";
import { linkedTools } from "../../install/shims";
import { withTilde } from "../../os/paths";
import { counted } from "../../os/text";
import { activePatterns } from "../../policy/patterns";
import { describeGrant, ruleInWords } from "../../policy/wording";
import { type GateState, gateState } from "../../settings/gate-state";
import { identifyCaller } from "../../state/caller";
import { inHome } from "../../state/home";
import { sessionsWithGrants } from "../../state/sessions";
import { command, JSON_FLAG } from "../command";
import { findingsFor, warnAbout } from "../doctor/all-checks";
import { isProblem } from "../doctor/finding";
import { ungatedTools } from "../doctor/path";
import { printJson, printLines, wrapped } from "../output";
import { sessionName } from "../session-name";

/** Nothing at all if there are no items. */
function listed(label: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${label}:`, ...items.map((item) => `  ${item}`)];
}

function describePolicy({ config, fault }: GateState): string {
  if (fault) return "refuse every watched command, until the problem below is put right";
  const action = { prompt: "ask you about", allow: "allow and log", deny: "refuse" }[config.default_action];
  return config.preset
    ? `let routine work through (the ${config.preset} preset), and ${action} the rest`
    : `${action} every watched command, unless a rule says otherwise`;
}

function describeRequests(requests: readonly Request[]): string[] {
  return requests.map((request) => `${request.id}  ${commandText(request)}`);
}

export default command({
  description: "Show whether tollgate is on, what you allowed, and what waits",
  examples: ["tollgate status"],
  args: JSON_FLAG,
  async run({ json }) {
    const caller = identifyCaller();
    const state = gateState(caller);
    const { config, rules, projects, off, paused, fault } = state;
    const [pending, approvals, sessions] = [pendingRequests(), openApprovals(), sessionsWithGrants()];
    const problems = (await findingsFor("status", { state, caller })).filter(isProblem);
    const status = {
      state: off ? "DISABLED" : paused ? "PAUSED" : "ENABLED",
      paused,
      home: inHome(),
      shims: linkedTools(),
      ungated: ungatedTools(state, process.env.PATH),
      default_action: config.default_action,
      preset: config.preset ?? null,
      watched: activePatterns(state).map(({ id }) => id),
      rules,
      projects: projects.map(({ directory, trusted }) => ({ directory, trusted })),
      grants: [...new Set(state.grants.map(({ pattern }) => pattern))],
      sessions: sessions.map(({ session, grants }) => ({ id: session.id, grants })),
      pending: pending.map(publicView),
      approvals: approvals.map(publicView),
      audit_entries: countEntries(),
      error: fault ?? null,
      problems,
    };
    if (json) return printJson(status);
    const grants = sessions.flatMap(({ session, grants }) => [
      `for ${sessionName(session, caller.session)}:`,
      ...grants.map((grant) => `  ${describeGrant(grant)}`),
    ]);
    printLines([
      `tollgate: ${status.state}`,
      ...wrapped("policy: ", describePolicy(state)),
      ...wrapped("watching: ", status.shims.join(", ") || "nothing"),
      ...listed(
        "rules (`tollgate rules` says where each comes from)",
        rules.flatMap((rule) => wrapped("- ", ruleInWords(rule), 78)),
      ),
      ...projects.map((each) => `project: ${withTilde(each.directory)} (${each.trusted ? "trusted" : "untrusted"})`),
      ...(grants.length > 0
        ? listed("grants, from `a` and `b` answers (`tollgate revoke` takes them back)", grants)
        : ["grants: none"]),
      ...(pending.length > 0
        ? listed("pending (answer with `tollgate approve`)", describeRequests(pending))
        : ["pending: none"]),
      ...listed("approved, and not yet used", describeRequests(approvals)),
      `log: ${counted(status.audit_entries, "entry", "entries")} in ${withTilde(status.home)}`,
    ]);
    warnAbout(problems);
  },
});
