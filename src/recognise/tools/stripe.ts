/** Checked against the source of Stripe's CLI, which gives the HTTP method of every resource's commands. */
import type { Line, Table } from "../tables/format";
import { localityOfServer } from "../tables/sources";
import type { Target, World } from "../vocabulary";
import { isOn, last } from "./options";

/** A key that is given decides the mode, whatever `--live` says. */
function isLive(line: Line): boolean {
  return (
    isOn(line, "--live") || [line.env.STRIPE_API_KEY, last(line, "--api-key")].some((key) => key?.includes("_live_"))
  );
}

function target(line: Line, world: World): Target {
  const project = last(line, "-p --project-name") ?? line.env.STRIPE_PROJECT_NAME;
  const server = last(line, "--api-base");
  return {
    name: `${project ?? "default"}/${isLive(line) ? "live" : "test"}`,
    implicit: project === undefined,
    ...(server && localityOfServer(server, line, world)),
  };
}

export const stripe: Table = {
  names: ["stripe"],
  agentOnly: true,
  options: {
    valued:
      "--api-key --api-base --color --config --device-name --log-level -p --project-name -d --data --stripe-account",
    switches: "--live -c --confirm -s --show-headers",
    help: "-h",
  },
  secrets: [{ settings: "-d --data" }],
  target,
  unless: "--dry-run",
  reads: {
    verbs: `retrieve retrieve_* preview preview_lines create_preview upcoming pdf me
      balance_transactions source_transactions`,
    writeVerbs: "resend validate",
    // `persons` and `capabilities` are groups of commands too, so they are not among the verbs.
    commands: `login|logout|reauth|switch|config|listen|open|resources|samples|serve|plugin|community|feedback,
      accounts persons|capabilities`,
  },
  patterns: [
    {
      id: "stripe-delete",
      summary: "deleting anything",
      deletes: true,
      commands: ["subscriptions cancel, sources detach"],
      examples: ["stripe customers delete cus_1"],
    },
    {
      id: "stripe-write",
      summary: "any other request that is not a known read, in live or test mode",
      writes: true,
      // Sending a test event to `stripe listen` is how webhooks are developed on this machine.
      commands: [{ match: "trigger", except: (line) => !isLive(line) }],
      examples: ["stripe refunds create --charge ch_1 --live", "stripe post /v1/customers"],
    },
  ],
  passes: [
    "stripe charges list --live",
    "stripe listen --forward-to localhost:3000",
    "stripe trigger charge.succeeded",
  ],
};
