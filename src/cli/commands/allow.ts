import { withdrawRequests } from "../../ask/queue";
import { findRequest, isAwaited } from "../../ask/requests";
import { entryNamed } from "../../audit/query";
import { operationsOfEntry } from "../../audit/read";
import { type Recorded, rulesForRecorded } from "../../gate/remember";
import { Fault } from "../../os/errors";
import { ruleInWords } from "../../policy/wording";
import { tryConfig } from "../../settings/config";
import { additionInWords, addRules } from "../../settings/edit-rules";
import { configFile } from "../../state/home";
import { command, JSON_FLAG } from "../command";
import { printJson, printLines } from "../output";
import { refuseInsideAgent } from "../person";

function recordedAs(id: string): Recorded {
  const request = findRequest(id);
  if (request) return { ...request, operations: request.operations ?? [] };
  const entry = entryNamed(id);
  if (entry) return { ...entry, operations: operationsOfEntry(entry) };
  throw new Fault(`there is no request or log entry ${id}`, "`tollgate pending` and `tollgate log` list the ids.");
}

/** A request that the new rule has settled would otherwise go on being asked. A command that waits sees to that itself. */
function withdrawIfSettled(id: string): boolean {
  const request = findRequest(id);
  if (!request || request.answer || isAwaited(id) || request.operations?.some(({ harms }) => harms?.length))
    return false;
  withdrawRequests(request.key);
  return true;
}

export default command({
  description: "Stop asking about commands like this one, on this target",
  examples: ["tollgate allow c41d07"],
  args: { id: { type: "positional", required: true, description: "The id of a request or a log entry" }, ...JSON_FLAG },
  run({ id, json }) {
    refuseInsideAgent("allow");
    const remembered = rulesForRecorded(recordedAs(id), tryConfig());
    if ("obstacle" in remembered) throw new Fault(`no rule was added for ${id}: ${remembered.obstacle}`);
    const added = addRules(remembered.rules);
    const isWithdrawn = added.length > 0 && withdrawIfSettled(id);
    if (json)
      return printJson({ file: configFile(), added: added.map((rule) => ({ ...rule, text: ruleInWords(rule) })) });
    if (added.length > 0) printLines(added.flatMap(additionInWords));
    else printLines(["No rule was added, as this is allowed already.", "Only harm is still asked about."]);
    if (isWithdrawn) printLines([`Request ${id} had stopped waiting. Issue the command again to run it.`]);
  },
});
