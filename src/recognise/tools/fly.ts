/** Checked against flyctl's source. */
import type { Write } from "../servers/remote-command";
import type { Command, Line, Table } from "../tables/format";
import { lookUp } from "../tables/sources";
import type { Operation, World } from "../vocabulary";
import { last } from "./options";

const DESTROY = "destroy|delete|remove|rm";

function configuredApp(line: Line, world: World): string | undefined {
  return lookUp([{ file: last(line, "-c --config") ?? "fly.toml", key: "app" }], line, world);
}

/** These commands take the app as their last word, and it need not be the one in fly.toml. */
function namedApp({ operands: [name] }: Line): Partial<Operation> {
  return name ? { target: { name } } : {};
}

/** A command that runs a shell line on a machine. It passes if that line is a known read. */
function running(match: string, shellLine: (line: Line) => string | undefined): Command {
  const writesOf = (line: Line): Write[] => {
    const { writesOfLine } = require("../servers/remote-command") as typeof import("../servers/remote-command");
    return writesOfLine(shellLine(line) || "sh");
  };
  return {
    match,
    except: (line) => writesOf(line).length === 0,
    harms: (line) => writesOf(line).flatMap(({ harms = [] }) => harms),
  };
}

export const fly: Table = {
  names: ["fly", "flyctl"],
  optional: true,
  options: {
    valued: "-a --app -c --config -t --access-token -e --env --build-arg --build-secret -C --command",
    switches: "--remote-only --local-only --push --no-cache -y --yes",
  },
  secrets: [
    { options: "-t", settingsAfter: "secrets set" },
    { only: "postgres|pg|mpg", options: "-p" },
  ],
  target: { name: [{ option: "-a --app" }, { variable: "FLY_APP" }, configuredApp] },
  patterns: [
    {
      id: "fly-deploy",
      summary: "deploying, scaling, stopping or restarting",
      commands: [
        {
          match: `deploy, launch, image|img update, scale count|vm|memory, postgres|pg restart|failover,
            machine|machines|m run|create|clone|update|start|stop|restart|suspend|kill|cordon`,
          unless: "--build-only",
        },
        { match: "restart|suspend|resume|move, apps|app restart|suspend|resume|move", details: namedApp },
      ],
      examples: ["fly deploy", "flyctl scale count 0"],
    },
    {
      id: "fly-delete",
      summary: "destroying an app, a machine, a volume or a database",
      commands: [
        { match: `destroy, apps|app ${DESTROY}`, details: namedApp },
        { match: `volumes|volume|vol|v ${DESTROY}`, destroys: "deletes a volume and the data on it" },
        { match: `mpg|redis ${DESTROY}, redis reset`, destroys: "deletes or resets a database" },
        `machine|machines|m|storage|tigris ${DESTROY}, orgs delete`,
      ],
      examples: ["fly apps destroy shop"],
    },
    {
      id: "fly-data",
      summary: "a console on a machine or a database, or a command there that is not a known read",
      commands: [
        "postgres|pg|mpg|redis connect, postgres|pg import, console",
        running("ssh console", (line) => last(line, "-C --command")),
        running("machine|machines|m exec", ({ operands }) => (operands.length > 2 ? undefined : operands.at(-1))),
      ],
      examples: ["fly postgres connect -a shop-db", "fly ssh console"],
    },
    {
      id: "fly-config",
      summary: "changing secrets, certificates, addresses or attached databases",
      commands: [
        `secrets set|unset|import|deploy|sync, certs add|create|import|remove|delete, ips|ip release,
        postgres|pg|mpg attach|detach, postgres|pg config update`,
      ],
      examples: ["fly secrets set API_KEY=1"],
    },
  ],
  passes: [
    "fly deploy --remote-only --build-only",
    "fly logs -a shop",
    "fly scale show",
    "fly secrets list",
    "fly ssh console -C 'ls /data'",
  ],
};
