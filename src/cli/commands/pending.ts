import { openApprovals, pendingRequests, publicView } from "../../ask/requests";
import { command, JSON_FLAG } from "../command";
import { printJson, printLines } from "../output";
import { describeRequest, hasGoneStale } from "../queue";

export default command({
  description: "List the requests that wait for an answer, and approvals not yet used",
  examples: ["tollgate pending --json"],
  args: JSON_FLAG,
  run({ json }) {
    const requests = pendingRequests();
    if (json)
      printJson(requests.map((request) => ({ ...publicView(request), stale: hasGoneStale(request) || undefined })));
    else
      printLines([
        ...(requests.length > 0 ? [] : ["No pending requests."]),
        ...[...requests, ...openApprovals()].flatMap(describeRequest),
      ]);
  },
});
