/**
 * What changes production with the deploy tools. Checked against firebase-tools 15, wrangler 4, netlify-cli 26, flyctl's
 * source and supabase 3, with the older spellings that are still in use.
 */
import { patterns } from "../pattern-rows";
import type { Pattern } from "../vocabulary";
import { among, last, names, readOptions } from "./options";
import type { PackRow, WatchEntry } from "./watchlist";

const DRY_RUN = {
  unless: ["--dry-run"],
  switches: names("-f --force --non-interactive --debug --minify --keep-vars --no-bundle"),
};
const NOT_LOCAL = {
  unless: ["--dry-run", "--local"],
  switches: names("--linked --remote --yes --debug --include-all --include-seed --include-roles"),
};
const BUILD_ONLY = { unless: ["--build-only"], switches: names("--remote-only --local-only --push --no-cache") };

const NETLIFY = "netlify ntl";
const FLY = "fly flyctl";
/** A database of supabase is local unless one of these names another. */
const REMOTE = "--linked|--remote|--db-url|--project-ref";
const FLY_DESTROY = "destroy|delete|remove|rm";

/** Which branch is production is a setting at Cloudflare, so the usual names are taken for it. */
const PRODUCTION_BRANCHES = "main master trunk prod production live stable release";

const PREVIEW_BRANCH: WatchEntry["except"] = {
  summary: `--branch names none of ${names(PRODUCTION_BRANCHES).join(", ")}`,
  fits(args) {
    const branch = last(readOptions(args, "branch"), "branch") ?? "";
    return /^\w[\w./-]*$/.test(branch) && !among(branch, PRODUCTION_BRANCHES);
  },
};

/** `hosting:clone SOURCE TARGET`, where the target is `[PROJECT:]SITE:CHANNEL`. */
const PREVIEW_CHANNEL: WatchEntry["except"] = {
  summary: "the target is not the live channel",
  fits: (args) => /:(?!live$)[\w-]+$/i.test(readOptions(args, "P project account token c config").words[2] ?? ""),
};

const NETLIFY_READ: WatchEntry["except"] = {
  summary: "the operation starts with get, list, show or search",
  fits(args) {
    const [, operation] = readOptions(args, "d data auth filter").words;
    return operation === undefined || /^(get|list|show|search)[A-Z]/.test(operation);
  },
};

export const DEPLOY_ROWS: readonly PackRow[] = [
  ["firebase-deploy", "firebase", "deploy, apphosting:rollouts:create, ext:install|ext:update|ext:dev:upload", DRY_RUN],
  ["firebase-deploy", "firebase", "hosting:clone", { except: PREVIEW_CHANNEL }],
  [
    "firebase-delete",
    "firebase",
    `hosting:disable, hosting:sites:delete, functions:delete, apphosting:backends:delete, ext:uninstall, database:remove,
    firestore:delete, firestore:bulkdelete, firestore:databases:delete, firestore:backups:delete,
    firestore:backups:schedules:delete, functions:secrets:destroy|functions:secrets:prune`,
  ],
  [
    "firebase-data",
    "firebase",
    `database:set|database:update|database:push|database:import, auth:import, firestore:databases:restore,
    dataconnect:execute|dataconnect:sql:migrate|dataconnect:sql:shell`,
  ],
  [
    "firebase-config",
    "firebase",
    `functions:config:set|functions:config:unset|functions:config:clone, functions:secrets:set, apphosting:secrets:set,
    apphosting:secrets:grantaccess|apphosting:secrets:revokeaccess, ext:configure, database:settings:set,
    database:rules:release|database:rules:canary, firestore:databases:update, dataconnect:sql:grant|dataconnect:sql:setup,
    remoteconfig:rollback|remoteconfig:rollouts:delete|remoteconfig:experiments:delete, appcheck:services:set,
    run:services:update`,
  ],

  ["wrangler-deploy", "wrangler", "deploy|publish, rollback, versions|triggers deploy", DRY_RUN],
  ["wrangler-deploy", "wrangler", "pages deploy|publish, pages deployment create", { except: PREVIEW_BRANCH }],
  [
    "wrangler-delete",
    "wrangler",
    `delete, d1|queues|vectorize|hyperdrive|workflows|containers|pipelines|dispatch-namespace|tunnel|kv:namespace delete,
    pages project|deployment delete, kv namespace delete, r2 bucket delete, secrets-store store delete, queues purge`,
    DRY_RUN,
  ],
  [
    "wrangler-data",
    "wrangler",
    `d1 execute --remote, d1 migrations apply --remote, d1 time-travel restore, kv key|bulk put|delete --remote,
    kv:key|kv:bulk put|delete, r2 object|bulk put|delete --remote, vectorize insert|upsert|delete-vectors, workflows trigger`,
    { ...NOT_LOCAL, unless: ["--local", "--preview"] },
  ],
  [
    "wrangler-config",
    "wrangler",
    `secret put|delete|bulk, secret:bulk, pages secret put|delete|bulk, secrets-store secret create|update|delete --remote,
    hyperdrive|queues update, queues pause-delivery|resume-delivery, queues consumer add|remove,
    r2 bucket domain|lifecycle|cors|dev-url add|remove|update|set|delete|enable|disable`,
  ],

  [
    "netlify-deploy",
    NETLIFY,
    "deploy --prod|-p|--prod-if-unlocked|--prodIfUnlocked|--trigger",
    { switches: ["--prod", "-p"] },
  ],
  ["netlify-delete", NETLIFY, "sites:delete, blobs:delete|blob:delete"],
  [
    "netlify-config",
    NETLIFY,
    "env:set|env:import|env:clone|env:migrate, env:unset|env:delete|env:remove, blobs:set|blob:set",
  ],
  ["netlify-api-write", NETLIFY, "api", { except: NETLIFY_READ }],

  [
    "fly-deploy",
    FLY,
    `deploy, launch, image|img update, scale count|vm|memory, restart|suspend|resume|move,
    apps|app restart|suspend|resume|move, machine|machines|m run|create|clone|update|start|stop|restart|suspend|kill|cordon,
    postgres|pg restart|failover`,
    BUILD_ONLY,
  ],
  [
    "fly-delete",
    FLY,
    `destroy, apps|app|machine|machines|m|mpg|redis|storage|tigris ${FLY_DESTROY}, volumes|volume|vol|v ${FLY_DESTROY},
    orgs delete, redis reset`,
  ],
  ["fly-data", FLY, "postgres|pg|mpg|redis connect, postgres|pg import, console, ssh console, machine|machines|m exec"],
  [
    "fly-config",
    FLY,
    "secrets set|unset|import|deploy|sync, certs add|create|import|remove|delete, ips|ip release, postgres|pg|mpg attach|detach, postgres|pg config update",
  ],

  ["supabase-deploy", "supabase", "functions deploy"],
  [
    "supabase-delete",
    "supabase",
    `projects|functions|branches|domains|vanity-subdomains delete, db reset ${REMOTE}, migration|migrations down ${REMOTE}`,
  ],
  // Before version 3, these went to the linked project unless told otherwise.
  ["supabase-data", "supabase", "db push, migration|migrations repair, storage rm|mv|cp", NOT_LOCAL],
  ["supabase-data", "supabase", `db query ${REMOTE}`, { unless: ["--read-only"], switches: NOT_LOCAL.switches }],
  ["supabase-data", "supabase", `migration|migrations up|squash ${REMOTE}, seed buckets ${REMOTE}, backups restore`],
  [
    "supabase-config",
    "supabase",
    `secrets set|unset, config push, postgres-config|network-restrictions|ssl-enforcement update, postgres-config delete,
    sso add|update|remove, domains create|activate, vanity-subdomains activate, encryption update-root-key`,
  ],
];

export const DEPLOY_PATTERNS: readonly Pattern[] = patterns(
  {},
  {
    "firebase-deploy": [
      "deploying, except to a preview channel",
      "firebase deploy --only hosting",
      "firebase hosting:clone shop:next shop:live",
    ],
    "firebase-delete": [
      "deleting data, functions or a site",
      "firebase firestore:delete --all-collections",
      "firebase hosting:disable",
    ],
    "firebase-data": ["writing to a hosted database, or importing users", "firebase database:set /prices prices.json"],
    "firebase-config": ["changing secrets, rules or settings", "firebase functions:secrets:set API_KEY"],
    "wrangler-deploy": [
      "deploying or rolling back a Worker or a Pages site, except a preview",
      "wrangler deploy",
      "wrangler pages deploy dist",
    ],
    "wrangler-delete": [
      "deleting a Worker, a project, a database or a bucket",
      "wrangler delete",
      "wrangler d1 delete shop",
    ],
    "wrangler-data": [
      "SQL, migrations and other writes on remote storage",
      "wrangler d1 migrations apply shop --remote",
    ],
    "wrangler-config": ["changing secrets, or the settings of a bucket or a queue", "wrangler secret put API_KEY"],
    "netlify-deploy": ["deploying to production", "netlify deploy --prod"],
    "netlify-delete": ["deleting a project or a blob", "netlify sites:delete shop"],
    "netlify-config": ["changing variables, or writing a blob", "netlify env:set API_KEY 1"],
    "netlify-api-write": ["an operation of netlify api that is not a read", "netlify api restoreSiteDeploy"],
    "fly-deploy": ["deploying, scaling, stopping or restarting", "fly deploy", "flyctl scale count 0"],
    "fly-delete": ["destroying an app, a machine, a volume or a database", "fly apps destroy shop"],
    "fly-data": [
      "a console or a command on a machine or a database",
      "fly postgres connect -a shop-db",
      "fly ssh console",
    ],
    "fly-config": ["changing secrets, certificates, addresses or attached databases", "fly secrets set API_KEY=1"],
    "supabase-deploy": ["deploying functions", "supabase functions deploy"],
    "supabase-delete": [
      "deleting a project, a branch or a function; resetting a remote database",
      "supabase db reset --linked",
      "supabase projects delete shop",
    ],
    "supabase-data": [
      "SQL, migrations and other writes on a remote project",
      "supabase db push",
      "supabase db query --remote -f fix.sql",
    ],
    "supabase-config": ["changing secrets or settings", "supabase secrets set API_KEY=1", "supabase config push"],
  },
);
