import { commandText } from "../../ask/question";
import { pendingRequests, publicView } from "../../ask/requests";
import { countEntries } from "../../audit/read";
import { trySessionState } from "../../gate/assess";
import { linkedTools } from "../../install/shims";
import { attempt } from "../../os/errors";
import { withTilde, workingDirectory } from "../../os/paths";
import { activePatterns } from "../../policy/patterns";
import { describeRule } from "../../policy/rules";
import { settingsFor, tryConfig } from "../../settings/settings";
import { identifyCaller } from "../../state/caller";
import { inHome } from "../../state/home";
import { dropEndedSessions } from "../../state/sessions";
import { isOff } from "../../state/switch";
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
    const settings = settingsFor(workingDirectory(), tryConfig());
    const { config, rules, projects, offFile, fault } = settings;
    const session = trySessionState(identifyCaller());
    const disabledBy = [
      ...(process.env.TOLLGATE === "off" ? ["TOLLGATE=off in the environment"] : []),
      ...(isOff() ? ["`tollgate off`; `tollgate on` ends it"] : []),
      ...(offFile ? [offFile] : []),
    ];
    const pending = pendingRequests();
    const status = {
      state: disabledBy.length > 0 ? "DISABLED" : session.paused ? "PAUSED" : "ENABLED",
      paused: session.paused,
      home: inHome(),
      shims: linkedTools(),
      ungated: ungatedTools(settings, process.env.PATH),
      default_action: config.default_action,
      watched: activePatterns(config.watch, rules).map(({ id }) => id),
      rules,
      projects: projects.map(({ directory, trusted }) => ({ directory, trusted })),
      grants: session.grants,
      pending: pending.map(publicView),
      audit_entries: countEntries(),
      error: fault ?? session.fault ?? null,
    };
    if (json) printJson(status);
    else {
      printLines([
        `tollgate: ${status.state}`,
        ...disabledBy.map((cause) => `disabled by: ${cause}`),
        ...(session.paused ? ["paused in this shell session; `tollgate resume` ends it"] : []),
        `home: ${withTilde(status.home)}`,
        `shims: ${status.shims.join(", ") || "none"}`,
        `watched: ${status.watched.join(", ")}`,
        `default action: ${status.default_action}`,
        ...listed(
          "rules",
          rules.map((rule) => `${describeRule(rule)}  (${withTilde(rule.file)})`),
        ),
        ...projects.map((each) => `project: ${withTilde(each.directory)} (${each.trusted ? "trusted" : "untrusted"})`),
        ...listed("grants", session.grants),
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
