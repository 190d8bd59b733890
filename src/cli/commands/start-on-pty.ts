import { endLike, startJob, takeForeground } from "../../os/job";
import { moveToTerminal } from "../../os/pty";
import { command } from "../command";
import { execBehindShims } from "../exec-behind-shims";

/**
 * The system discards Ctrl-Z for a program that leads its own session, since no shell could continue it. So one process
 * leads the session as a shell would, and a second becomes the program.
 */
export default command({
  description: "Start a program on the terminal that `tollgate run` made",
  examples: ["tollgate start-on-pty c41d07 --lead /dev/pts/3 -- claude"],
  hidden: true,
  args: {
    id: { type: "positional", required: true, description: "The run's id" },
    lead: { type: "string", valueHint: "terminal", description: "Lead a session on this terminal" },
  },
  rest: { usage: "<id> -- <command> [arguments]", required: true },
  async run({ id, lead }, program) {
    if (lead === undefined) {
      takeForeground();
      return execBehindShims(program, id);
    }
    moveToTerminal(lead);
    const job = startJob(["start-on-pty", id, "--", ...program], ({ signal }) => {
      process.kill(process.pid, "SIGSTOP");
      signal("SIGCONT");
    });
    const ending = await job.ended;
    // The end of a session's leader hangs up the foreground group, and with it what the program left running.
    takeForeground();
    return endLike(ending);
  },
});
