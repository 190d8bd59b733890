import { commandText } from "../../ask/question";
import { pendingRequests, publicView } from "../../ask/requests";
import { countEntries } from "../../audit/read";
import { linkedTools } from "../../install/shims";
import { attempt } from "../../os/errors";
import { withTilde } from "../../os/paths";
import { activePatterns } from "../../policy/patterns";
import { describeRule } from "../../policy/rules";
import { describeSwitch, gateState } from "../../settings/gate-state";
import { inHome } from "../../state/home";
import { dropEndedSessions } from "../../state/sessions";
import { command, JSON_FLAG } from "../command";
import { ungatedTools } from "../doctor/path";
import { out, printJson, printLines } from "../output";

function listed(label: string, items: readonly string[]): string[] {
  return items.length === 0 ? [`${label}: none`] : [`${label}:`, ...items.map((item) => `  ${item}`)];
}

export default command({
  description: "Show whether the gate is on, what it watches and what waits",
  examples: ["tollgate status"],
  args: JSON_FLAG,
  run({ json }) {
    attempt(dropEndedSessions);
    const state = gateState();
    const { config, rules, projects, off, paused, switches, fault } = state;
    const pending = pendingRequests();
    const status = {
      state: off ? "DISABLED" : paused ? "PAUSED" : "ENABLED",
      paused,
      home: inHome(),
      shims: linkedTools(),
      ungated: ungatedTools(state, process.env.PATH),
      default_action: config.default_action,
      watched: activePatterns(state).map(({ id }) => id),
      rules,
      projects: projects.map(({ directory, trusted }) => ({ directory, trusted })),
      grants: [...new Set(state.grants.map(({ pattern }) => pattern))],
      pending: pending.map(publicView),
      audit_entries: countEntries(),
      error: fault ?? null,
    };
    if (json) printJson(status);
    else {
      printLines([
        `tollgate: ${status.state}`,
        ...switches.map(describeSwitch),
        `home: ${withTilde(status.home)}`,
        `shims: ${status.shims.join(", ") || "none"}`,
        `watched: ${status.watched.join(", ")}`,
        `default action: ${status.default_action}`,
        ...listed(
          "rules",
          rules.map((rule) => `${describeRule(rule)}  (${withTilde(rule.file)})`),
        ),
        ...projects.map((each) => `project: ${withTilde(each.directory)} (${each.trusted ? "trusted" : "untrusted"})`),
        ...listed("grants", status.grants),
        ...listed(
          "pending",
          pending.map((request) => `${request.id}  ${commandText(request)}`),
        ),
        `audit: ${status.audit_entries} entries`,
      ]);
    }
    if (status.ungated.length > 0 && !json)
      out.warn(
        `this shell is not protected: no shim comes first for ${status.ungated.join(", ")}; run \`tollgate doctor\``,
      );
    if (status.error) out.warn(`watched commands are refused: ${status.error}`);
  },
});
