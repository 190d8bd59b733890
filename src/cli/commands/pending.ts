import { pendingRequests, publicView } from "../../ask/requests";
import { command, JSON_FLAG } from "../command";
import { printJson, printLines } from "../output";
import { describeRequest } from "../queue";

export default command({
  description: "List the requests that wait for an answer",
  examples: ["tollgate pending --json"],
  args: JSON_FLAG,
  run({ json }) {
    const requests = pendingRequests();
    if (json) printJson(requests.map(publicView));
    else printLines(requests.length > 0 ? requests.flatMap(describeRequest) : ["No pending requests."]);
  },
});
