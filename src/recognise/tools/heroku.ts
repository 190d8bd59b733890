/** Checked against the commands in the source of Heroku's CLI. */
import { readByTable } from "../tables/engine";
import type { Line, Table } from "../tables/format";
import type { Operation, Reading, World } from "../vocabulary";
import { among, last, values } from "./options";

const payloads = (): typeof import("../clouds/payloads") => require("../clouds/payloads");

const RUN_OPTIONS = `-a --app -r --remote -e --env -s --size --type -d --dyno -x --exit-code --no-tty --no-notify
  --no-launcher`;

/** Without a name, heroku takes the app from the git remote that was chosen, or from its only one. */
function appOfRemote(line: Line, world: World): string | undefined {
  const chosen = last(line, "-r --remote") ?? world.git(["config", "heroku.remote"], line)?.stdout.trim();
  const listing = world.git(["remote", "-v"], line)?.stdout ?? "";
  const remotes = [...listing.matchAll(/^(\S+)\t\S*heroku\.com[/:](\S+)\.git \(fetch\)/gm)];
  const fitting = remotes.filter(([, name]) => !chosen || name === chosen);
  return fitting.length === 1 ? fitting[0]?.[2] : undefined;
}

function namedApp({ operands: [name] }: Line): Partial<Operation> {
  return name ? { target: { name } } : {};
}

/** heroku takes its own options out of the command wherever they stand, and joins the rest for the dyno's shell. */
function readRun(line: Line): Reading {
  const own = line.tokens.filter(
    ({ kind, index, late }) => kind === "option" && !late && among(line.args[index]?.split("=")[0], RUN_OPTIONS),
  );
  const taken = own.flatMap(({ index, value }) => (value === line.args[index + 1] ? [index, index + 1] : [index]));
  const words = line.args.filter((arg, index) => index > 0 && arg !== "--" && !taken.includes(index));
  const quoted = words.map((word) => (words.length > 1 && /\s/.test(word) ? JSON.stringify(word) : word));
  const command = [...(line.words[0] === "rake" ? ["rake"] : []), ...quoted].join(" ");
  return payloads().readShellLines(command ? [command] : [], line);
}

/** It starts psql, so psql's table judges the statements. Only the target is heroku's. */
function readPsql(line: Line, world: World): Reading {
  const { psql } = require("./postgres") as typeof import("./postgres");
  const given = (option: string): string[] =>
    values(line, option).flatMap((value) => [option.replace(/ .*/, ""), value]);
  const args = ["--host", "heroku.invalid", ...given("-c --command"), ...given("-f --file")];
  const { operations = [] } = readByTable(psql, { ...line, tool: "psql", args, env: {} }, world);
  return { operations: operations.map((operation) => ({ ...operation, target: undefined })), transports: ["db-*"] };
}

export const heroku: Table = {
  names: ["heroku"],
  agentOnly: true,
  options: {
    valued: "-a --app -r --remote --confirm",
    help: "-h",
    valuedIn: {
      "run|run:*|ps:exec": "-e --env -s --size --type -d --dyno",
      "psql|*:psql": "-c --command -f --file --credential",
      "destroy|apps:destroy|apps:delete": "-c",
    },
    switches: "-x --exit-code --no-tty --no-notify --no-launcher --json",
  },
  secrets: [
    { settingsAfter: "config:set|config:add|ci:config:set" },
    { only: "run|run:*", settings: "-e --env" },
    { only: "webhooks:*", options: "-s -t --authorization" },
  ],
  target: { name: [{ option: "-a --app" }, { variable: "HEROKU_APP" }, appOfRemote] },
  readers: {
    "run|run:detached|ps:exec|rake": readRun,
    "psql|pg:psql|data:pg:psql": readPsql,
    "pg:push": () => ({ transports: ["db-*"] }),
  },
  reads: {
    verbAt: 0,
    verbs: "open current url download doctor",
    deleteVerbs: "unset",
    // A topic by itself lists what it has.
    commands: `login|logout|auth:login|auth:logout|auth:token|auth:2fa|2fa|accounts|accounts:*|autocomplete|autocomplete:*,
      local|local:*|git:*|plugins|plugins:*|update|which|commands|container:login|container:logout|container:pull|mcp:start,
      access|addons|apps|authorizations|buildpacks|certs|certs:auto|ci|ci:config|ci:last|clients|config|dashboard|domains,
      drains|features|keys|labs|maintenance|members|notifications|orgs|pipelines|ps|redis|regions|releases|sessions|spaces,
      stack|teams|telemetry|trusted-ips|webhooks|webhooks:deliveries|usage:*|addons:plans|addons:services|apps:errors,
      apps:favorites|apps:stacks|releases:output|redis:credentials|ps:copy|ps:forward|ps:socks|certs:generate,
      spaces:hosts|spaces:peerings|spaces:ps|spaces:topology|spaces:trusted-ips|spaces:vpn:config|spaces:vpn:connections,
      pg|pg:backups $, pg:backups:schedules|pg:bloat|pg:blocking|pg:calls|pg:credentials|pg:diagnose|pg:extensions|pg:links,
      pg:locks|pg:outliers|pg:ps|pg:pull|pg:settings|pg:upgrade:dryrun|*:upgrade:wait|pg:*size|pg:*hit|pg:*usage|pg:*queries|pg:*scans,
      pg:*rank|pg:unused*|pg:user*|pg:vacuum*|data:maintenances|data:maintenances:window|data:pg:attachments,
      data:pg:credentials|data:pg:levels|data:pg:quotas, scale|ps:scale|ps:type|ps:resize|pg:settings:*|data:pg:settings $`,
  },
  patterns: [
    {
      id: "heroku-delete",
      summary: "deleting anything, or replacing a database",
      deletes: true,
      commands: [
        {
          match: "destroy|apps:destroy|apps:delete",
          destroys: "deletes an app with its add-ons and their data",
          details: namedApp,
        },
        {
          match: "addons:destroy|addons:remove|data:pg:destroy",
          destroys: "deletes an add-on, such as a database, with its data",
        },
        { match: "pg:reset|pg:copy|pg:backups:restore", destroys: "deletes all that a database holds now" },
      ],
      examples: ["heroku pg:reset DATABASE -a shop", "heroku config:unset API_KEY"],
    },
    {
      id: "heroku-write",
      summary: "any other command that is not a known read",
      writes: true,
      commands: ["pg:push, redis:credentials --reset", { match: "container:push", includes: ["docker-push"] }],
      examples: ["heroku ps:scale web=2", "heroku run rails console"],
    },
  ],
  passes: ["heroku logs --tail -a shop", "heroku config", "heroku local web", "heroku run ls -l -a shop"],
};
