/** Checked against the source of Railway's CLI. */
import { ancestors } from "../../os/directories";
import type { Line, Table } from "../tables/format";
import type { Reading, Target, World } from "../vocabulary";
import { among, last } from "./options";
import { field, parseJson, readData, text } from "./project";

const payloads = (): typeof import("../clouds/payloads") => require("../clouds/payloads");

const DELETE = "delete|remove|rm";
const VARIABLE = "variable|variables|var|vars";

/** `railway link` stores its choice in the home, by directory. A project's token wins over that, and names no place. */
function target(line: Line, world: World): Target {
  const { env, words } = line;
  const links = field(readData(`${env.HOME}/.railway/config.json`, parseJson, world), "projects");
  const link = env.RAILWAY_TOKEN
    ? undefined
    : ancestors(line.cwd)
        .map((directory) => field(links, directory))
        .find(Boolean);
  const chosen = last(line, "-p --project") ?? env.RAILWAY_PROJECT_ID;
  const isLinked = !chosen || chosen === text(link, "project");
  const project = (isLinked && text(link, "name")) || chosen;
  const environment =
    (among(words[0], "environment env") && among(words[1], "delete remove rm") && words[2]) ||
    last(line, "-e --environment") ||
    env.RAILWAY_ENVIRONMENT_ID ||
    (isLinked && text(link, "environmentName"));
  const service = last(line, "-s --service");
  return {
    name: [project, environment].filter(Boolean).join("/") || null,
    implicit: !project || !environment,
    details: service && `service ${service}`,
  };
}

function readSsh(line: Line): Reading {
  if (among(line.operands[0], "config keys")) return {};
  const start = line.tokens.filter(({ kind }) => kind === "word")[1]?.index;
  const command = start === undefined ? "" : line.args.slice(start).join(" ");
  return { ...payloads().readShellLines(command ? [command] : [], line), transports: ["ssh-*"] };
}

function isQuery({ operands: [query] }: Line): boolean {
  return among(query, "schema search describe") || (!!query?.includes("{") && !/\bmutation\b/.test(query));
}

export const railway: Table = {
  names: ["railway"],
  agentOnly: true,
  options: {
    valued: "-p --project -e --environment -s --service --set --set-from-stdin --variables --2fa-code",
    switches: "-y --json --kv -k --skip-deploys",
    help: "-h",
  },
  secrets: [
    { settings: "--set --variables", settingsAfter: `${VARIABLE} set` },
    { only: "add", settings: "-v" },
  ],
  target,
  readers: { ssh: readSsh, connect: () => ({ transports: ["db-*", "ssh-*"] }) },
  reads: {
    verbs: "link unlink pull download plan metrics",
    // With a name and nothing else, `environment` and `service` only link the directory.
    commands: `login|logout|open|run|local|shell|dev|develop|upgrade|check_updates|autoupdate|setup|skills|mcp|starship|telemetry,
      usage $, usage projects, config init, bucket credentials|creds, ${VARIABLE}|environment|env|service $, environment|env|service * $`,
  },
  patterns: [
    {
      id: "railway-delete",
      summary: "deleting anything, or taking a deployment down",
      deletes: true,
      commands: [
        `down, service ${DELETE}`,
        {
          match: `delete, project|environment|env ${DELETE}`,
          destroys: "deletes a project or an environment, with its data",
        },
        { match: `volume|volumes|bucket ${DELETE}`, destroys: "deletes a volume or a bucket, with its data" },
      ],
      examples: ["railway down -y", "railway volume delete -v data"],
    },
    {
      id: "railway-write",
      summary: "deploying, and any other command that is not a known read",
      writes: true,
      commands: [
        `connect, ${VARIABLE} --set|--set-from-stdin, environment|env new|create|add|edit|update,
          service redeploy|restart|scale, bucket credentials|creds --reset, ssh keys add|remove|github`,
        { match: "api", except: isQuery },
      ],
      examples: ["railway up", "railway variables --set MODE=1"],
    },
  ],
  passes: ["railway logs", "railway variables", "railway run npm test", "railway environment staging"],
};
