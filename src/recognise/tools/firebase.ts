/** Checked against firebase-tools 15, with the older spellings that are still in use. */
import { configHome } from "../../os/paths";
import type { Line, Table } from "../tables/format";
import { lookUp } from "../tables/sources";
import type { World } from "../vocabulary";
import { last } from "./options";
import { field, parseJson, readData, text } from "./project";

/** `--project`, else what `firebase use` chose here, else the default. Each may be an alias from .firebaserc. */
function project(line: Line, world: World): string | undefined {
  const { env, cwd } = line;
  const store = `${configHome(env)}/configstore/firebase-tools.json`;
  const active = field(readData(store, parseJson, world), "activeProjects");
  const [nearest = ""] = Object.keys(active ?? {})
    .filter((directory) => `${cwd}/`.startsWith(`${directory}/`))
    .sort((a, b) => b.length - a.length);
  const chosen = last(line, "-P --project") ?? text(active, nearest);
  return lookUp([{ file: ".firebaserc", key: `projects.${chosen ?? "default"}` }], line, world) ?? chosen;
}

/** `hosting:clone SOURCE TARGET`, where the target is `[PROJECT:]SITE:CHANNEL`. */
function clonesToPreview({ operands }: Line): boolean {
  return /:(?!live$)[\w-]+$/i.test(operands[1] ?? "");
}

export const firebase: Table = {
  names: ["firebase"],
  optional: true,
  options: {
    valued: "-P --project --account --token -c --config --hash-key --salt-separator",
    switches: "-f --force --non-interactive --debug",
  },
  secrets: [{ options: "--hash-key --salt-separator", settingsAfter: "functions:config:set" }],
  target: { name: [project] },
  patterns: [
    {
      id: "firebase-deploy",
      summary: "deploying, except to a preview channel",
      commands: [
        { match: "deploy, apphosting:rollouts:create, ext:install|ext:update|ext:dev:upload", unless: "--dry-run" },
        { match: "hosting:clone", except: clonesToPreview },
      ],
      examples: ["firebase deploy --only hosting", "firebase hosting:clone shop:next shop:live"],
    },
    {
      id: "firebase-delete",
      summary: "deleting data, functions or a site",
      commands: [
        `hosting:disable, hosting:sites:delete, functions:delete, apphosting:backends:delete, ext:uninstall,
        database:remove, firestore:delete, firestore:bulkdelete, firestore:databases:delete, firestore:backups:delete,
        firestore:backups:schedules:delete, functions:secrets:destroy|functions:secrets:prune`,
      ],
      examples: ["firebase firestore:delete --all-collections", "firebase hosting:disable"],
    },
    {
      id: "firebase-data",
      summary: "writing to a hosted database, or importing users",
      commands: [
        `database:set|database:update|database:push|database:import, auth:import, firestore:databases:restore,
        dataconnect:execute|dataconnect:sql:migrate|dataconnect:sql:shell`,
      ],
      examples: ["firebase database:set /prices prices.json"],
    },
    {
      id: "firebase-config",
      summary: "changing secrets, rules or settings",
      commands: [
        `functions:config:set|functions:config:unset|functions:config:clone, functions:secrets:set, apphosting:secrets:set,
        apphosting:secrets:grantaccess|apphosting:secrets:revokeaccess, ext:configure, database:settings:set,
        database:rules:release|database:rules:canary, firestore:databases:update,
        dataconnect:sql:grant|dataconnect:sql:setup, appcheck:services:set, run:services:update,
        remoteconfig:rollback|remoteconfig:rollouts:delete|remoteconfig:experiments:delete`,
      ],
      examples: ["firebase functions:secrets:set API_KEY"],
    },
  ],
  passes: [
    "firebase deploy --only hosting --dry-run",
    "firebase hosting:channel:deploy next",
    "firebase hosting:clone shop:live shop:next",
    "firebase database:get /",
  ],
};
