import { openApprovals } from "../../ask/answering";
import { pendingRequests, publicView } from "../../ask/requests";
import { command, JSON_FLAG } from "../command";
import { printJson, printLines } from "../output";
import { describeRequests, staleRequests } from "../queue";

export default command({
  description: "List the commands that wait for your answer",
  examples: ["tollgate pending --json"],
  args: JSON_FLAG,
  run({ json }) {
    const requests = pendingRequests();
    if (json) {
      const stale = staleRequests(requests);
      return printJson(requests.map((request) => ({ ...publicView(request), stale: stale.has(request) || undefined })));
    }
    const none = requests.length > 0 ? [] : ["No pending requests."];
    printLines([...none, ...describeRequests([...requests, ...openApprovals()])]);
  },
});
