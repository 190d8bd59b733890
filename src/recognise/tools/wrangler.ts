/** Checked against wrangler 4, with the older spellings that are still in use. */
import type { Line, Table } from "../tables/format";
import { lookUp } from "../tables/sources";
import type { Operation, World } from "../vocabulary";
import { among, last } from "./options";

/** Which branch is production is a setting at Cloudflare, so the usual names are taken for it. */
const PRODUCTION_BRANCHES = "main master trunk prod production live stable release";

function isPreviewBranch(line: Line): boolean {
  const branch = last(line, "--branch") ?? "";
  return /^\w[\w./-]*$/.test(branch) && !among(branch, PRODUCTION_BRANCHES);
}

/** In an environment, a Worker has that environment's name after its own, unless the config names it otherwise. */
function worker(line: Line, world: World): string | undefined {
  const chosen = last(line, "-c --config");
  const files = chosen ? [chosen] : ["wrangler.json", "wrangler.jsonc", "wrangler.toml"];
  const setting = (key: string): string | undefined =>
    lookUp(
      files.map((file) => ({ file, key })),
      line,
      world,
    );
  const environment = last(line, "-e --env") ?? line.env.CLOUDFLARE_ENV;
  const name = setting("name");
  return environment ? (setting(`env.${environment}.name`) ?? (name && `${name}-${environment}`)) : name;
}

/** Gives an operation unless all the SQL reads. It comes from an option or a file, and never from standard input. */
function readStatements(line: Line, world: World): readonly Operation[] {
  const { startSession } = require("../databases/session") as typeof import("../databases/session");
  const { changesInSql } = require("../databases/sql-script") as typeof import("../databases/sql-script");
  const session = startSession({ ...line, stdin: undefined }, { name: null }, world);
  const sql = last(line, "--command");
  const changes = sql ? changesInSql(sql) : session.changesFrom(last(line, "--file") ?? "-", changesInSql);
  return session.reading(changes).operations ?? [];
}

export const wrangler: Table = {
  names: ["wrangler"],
  optional: true,
  options: {
    valued: `-c --config -e --env --cwd --name --project-name --branch --binding --namespace-id --command --file --value
      --connection-string`,
    lists: "--var",
    switches: "-f --force --minify --keep-vars --no-bundle --remote --yes --debug --non-interactive",
  },
  secrets: [
    { options: "--value --connection-string", settings: "--var" },
    { after: "kv key put *, kv:key put *, secret put *" },
  ],
  directory: [{ option: "--cwd" }],
  target: { name: [{ option: "--name --project-name" }, worker], details: { environment: [{ option: "-e --env" }] } },
  patterns: [
    {
      id: "wrangler-deploy",
      summary: "deploying or rolling back a Worker or a Pages site, except a preview",
      commands: [
        { match: "deploy|publish, rollback, deployments rollback, versions|triggers deploy", unless: "--dry-run" },
        { match: "pages deploy|publish, pages deployment create", except: isPreviewBranch },
      ],
      examples: ["wrangler deploy", "wrangler pages deploy dist"],
    },
    {
      id: "wrangler-delete",
      summary: "deleting a Worker, a project, a database or a bucket",
      commands: [
        {
          match: `delete, queues|vectorize|hyperdrive|workflows|containers|pipelines|dispatch-namespace|tunnel delete,
            pages project|deployment delete, kv namespace delete, kv:namespace delete, r2 bucket delete,
            secrets-store store delete, queues purge`,
          unless: "--dry-run",
        },
        { match: "d1 delete", unless: "--dry-run", destroys: "deletes a database" },
      ],
      examples: ["wrangler delete", "wrangler d1 delete shop"],
    },
    {
      id: "wrangler-data",
      summary: "SQL that writes, migrations and other writes on remote storage",
      commands: [
        {
          match: `d1 migrations apply --remote, d1 time-travel restore,
            kv key|bulk put|delete --remote, kv:key|kv:bulk put|delete, r2 object|bulk put|delete --remote,
            vectorize insert|upsert|delete-vectors, workflows trigger`,
          unless: "--local --preview",
        },
        {
          match: "d1 execute --remote",
          unless: "--local --preview",
          except: (line, world) => readStatements(line, world).length === 0,
          harms: (line, world) => readStatements(line, world).flatMap(({ harms = [] }) => harms),
        },
      ],
      examples: ["wrangler d1 migrations apply shop --remote"],
    },
    {
      id: "wrangler-config",
      summary: "changing secrets, or the settings of a bucket or a queue",
      commands: [
        `secret put|delete|bulk, secret:bulk, pages secret put|delete|bulk,
        secrets-store secret create|update|delete --remote, hyperdrive|queues update,
        queues pause-delivery|resume-delivery, queues consumer add|remove,
        r2 bucket domain|lifecycle|cors|dev-url add|remove|update|set|delete|enable|disable`,
      ],
      examples: ["wrangler secret put API_KEY"],
    },
  ],
  passes: ["wrangler deploy --minify --dry-run", "wrangler pages deploy dist --branch vat", "wrangler versions upload"],
};
