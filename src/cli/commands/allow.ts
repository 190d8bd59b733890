import { findRequest } from "../../ask/requests";
import { lastEntry } from "../../audit/query";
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
  const entry = lastEntry((each) => each.id === id);
  if (entry) return { ...entry, operations: operationsOfEntry(entry) };
  throw new Fault(`there is no request or log entry ${id}`, "`tollgate pending` and `tollgate log` list the ids.");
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
    if (json) printJson({ file: configFile(), added: added.map((rule) => ({ ...rule, text: ruleInWords(rule) })) });
    else if (added.length > 0) printLines(added.flatMap(additionInWords));
    else printLines(["No rule was added, as this is allowed already.", "Only harm is still asked about."]);
  },
});
