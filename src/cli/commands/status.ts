import { commandText } from "../../ask/question";
import { openApprovals, pendingRequests, publicView, type Request } from "../../ask/requests";
import { countEntries } from "../../audit/read";
import { linkedTools } from "../../install/shims";
import { withTilde } from "../../os/paths";
import { counted } from "../../os/text";
import { describeGrant } from "../../policy/grants";
import { activePatterns } from "../../policy/patterns";
import { describeRule } from "../../policy/rules";
import { describeSwitch, type GateState, gateState } from "../../settings/gate-state";
import type { Session } from "../../state/ancestry";
import { identifyCaller } from "../../state/caller";
import { inHome } from "../../state/home";
import { sessionsWithGrants } from "../../state/sessions";
import { command, JSON_FLAG } from "../command";
import { ungatedTools } from "../doctor/path";
import { out, printJson, printLines } from "../output";

/** Nothing at all if there are no items. */
function listed(label: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${label}:`, ...items.map((item) => `  ${item}`)];
}

function describePolicy({ config }: GateState): string {
  const otherwise = { prompt: "ask", allow: "allow and log", deny: "deny" }[config.default_action];
  return config.preset
    ? `the ${config.preset} preset allows feature work; otherwise ${otherwise}`
    : `${otherwise} where no rule says otherwise`;
}

function describeSession({ id, leader }: Session, own: Session | undefined): string {
  if (id === own?.id) return "this session";
  return leader ? `the session of process ${leader.pid}` : `session ${id}`;
}

function describeRequests(requests: readonly Request[]): string[] {
  return requests.map((request) => `${request.id}  ${commandText(request)}`);
}

export default command({
  description: "Show whether the gate is on, what is granted and what waits",
  examples: ["tollgate status"],
  args: JSON_FLAG,
  run({ json }) {
    const caller = identifyCaller();
    const state = gateState(caller);
    const { config, rules, projects, off, paused, switches, fault } = state;
    const [pending, approvals, sessions] = [pendingRequests(), openApprovals(), sessionsWithGrants()];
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
    };
    if (json) printJson(status);
    else {
      const grants = sessions.flatMap(({ session, grants }) =>
        grants.map((grant) => `${describeGrant(grant)} (${describeSession(session, caller.session)})`),
      );
      printLines([
        `tollgate: ${status.state}`,
        ...switches.map(describeSwitch),
        `policy: ${describePolicy(state)}`,
        `watching: ${counted(status.watched.length, "pattern")}, with shims for ${status.shims.join(", ") || "nothing"}`,
        ...listed(
          "rules",
          rules.map((rule) => `${describeRule(rule)}  (${withTilde(rule.file)})`),
        ),
        ...projects.map((each) => `project: ${withTilde(each.directory)} (${each.trusted ? "trusted" : "untrusted"})`),
        ...state.waitingWatchlists.map(
          (file) => `${withTilde(file)} has a watchlist, which \`tollgate trust\` puts in force`,
        ),
        ...(grants.length > 0 ? listed("grants, which `tollgate revoke` drops", grants) : ["grants: none"]),
        ...(pending.length > 0
          ? listed("pending, for `tollgate approve`", describeRequests(pending))
          : ["pending: none"]),
        ...listed("approved, and not yet used", describeRequests(approvals)),
        `audit: ${status.audit_entries} entries in ${withTilde(status.home)}`,
      ]);
    }
    if (status.ungated.length > 0 && !json)
      out.warn(
        `this shell is not protected: no shim comes first for ${status.ungated.join(", ")}; run \`tollgate doctor\``,
      );
    for (const warning of state.warnings) out.warn(warning);
    if (status.error) out.warn(`watched commands are refused: ${status.error}`);
  },
});
