/** Every built-in table. Each is loaded when it is first needed, so a shim pays only for its own tool. */
import { patternsOf, readByTable } from "../tables/engine";
import type { Table } from "../tables/format";
import type { Call, Pattern, Reading, World } from "../vocabulary";
import { names } from "./options";

/** One line for each table, under its `names`. The manual lists the tools in this order. */
const TABLES: Readonly<Record<string, () => Table>> = {
  git: () => require("./git").git,
  gh: () => require("./gh").gh,
  glab: () => require("./glab").glab,

  // Packages and releases
  "npm npx": () => require("./npm").npm,
  "pnpm pn pnpx pnx": () => require("./pnpm").pnpm,
  "yarn yarnpkg": () => require("./yarn").yarn,
  "bun bunx": () => require("./bun").bun,
  cargo: () => require("./cargo").cargo,
  "changeset release-it semantic-release np lerna nx gh-pages": () => require("./releases").releaseTools,
  twine: () => require("./twine").twine,
  uv: () => require("./uv").uv,
  poetry: () => require("./python-publishers").poetry,
  pdm: () => require("./python-publishers").pdm,
  hatch: () => require("./python-publishers").hatch,
  gem: () => require("./gem").gem,
  "mvn mvnw mvnd": () => require("./build-tools").maven,
  "gradle gradlew": () => require("./build-tools").gradle,
  dotnet: () => require("./build-tools").dotnet,

  // Tool managers
  "mise asdf direnv fnm pipenv pipx pixi rustup uvx volta": () => require("./tool-managers").toolManagers,
  "bundle conda corepack nodenv nvm pyenv rbenv": () => require("./tool-managers").toolManagersWithoutShims,
  "python php ruby": () => require("./interpreters").interpreters,

  // Containers and infrastructure
  docker: () => require("./docker").docker,
  "docker-compose": () => require("./docker").dockerCompose,
  kubectl: () => require("./kubectl").kubectl,
  helm: () => require("./helm").helm,
  terraform: () => require("./terraform").terraform,
  tofu: () => require("./terraform").tofu,
  terragrunt: () => require("./terragrunt").terragrunt,
  pulumi: () => require("./pulumi").pulumi,
  "ansible ansible-playbook": () => require("./ansible").ansible,

  // Clouds
  aws: () => require("./aws").aws,
  gcloud: () => require("./gcloud").gcloud,
  gsutil: () => require("./gcloud").gsutil,
  az: () => require("./az").az,
  cdk: () => require("./aws-frameworks").cdk,
  sam: () => require("./aws-frameworks").sam,
  "serverless sls": () => require("./aws-frameworks").serverless,
  sst: () => require("./aws-frameworks").sst,
  doctl: () => require("./small-clouds").doctl,
  hcloud: () => require("./small-clouds").hcloud,
  "vultr-cli vultr": () => require("./small-clouds").vultr,

  // Servers
  ssh: () => require("./ssh").ssh,
  scp: () => require("./ssh").scp,
  sftp: () => require("./ssh").sftp,
  rsync: () => require("./ssh").rsync,

  // HTTP
  curl: () => require("./curl").curl,
  wget: () => require("./wget").wget,
  "http https xh xhs": () => require("./httpie").httpie,

  // Databases
  psql: () => require("./postgres").psql,
  pg_restore: () => require("./postgres").pgRestore,
  dropdb: () => require("./postgres").dropdb,
  "mysql mariadb": () => require("./mysql").mysql,
  mongosh: () => require("./mongosh").mongosh,
  "redis-cli valkey-cli": () => require("./redis").redis,
  prisma: () => require("./migrations").prisma,
  "drizzle-kit": () => require("./migrations").drizzleKit,
  knex: () => require("./migrations").knex,
  "sequelize sequelize-cli": () => require("./migrations").sequelize,
  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm": () => require("./migrations").typeorm,
  "node-pg-migrate": () => require("./migrations").nodePgMigrate,
  alembic: () => require("./migrations").alembic,
  dbmate: () => require("./migrations").dbmate,
  "manage.py django-admin": () => require("./migrations").django,
  "rails rake": () => require("./migrations").rails,
  artisan: () => require("./migrations").artisan,

  // Hosting and other services
  "vercel vc": () => require("./vercel").vercel,
  firebase: () => require("./firebase").firebase,
  wrangler: () => require("./wrangler").wrangler,
  "netlify ntl": () => require("./netlify").netlify,
  "fly flyctl": () => require("./fly").fly,
  supabase: () => require("./supabase").supabase,
  heroku: () => require("./heroku").heroku,
  railway: () => require("./railway").railway,
  stripe: () => require("./stripe").stripe,
  vault: () => require("./secret-stores").vault,
  doppler: () => require("./secret-stores").doppler,
  op: () => require("./secret-stores").onePassword,
  rclone: () => require("./rclone").rclone,
  mcp: () => require("./mcp").mcp,
};

const loaders = new Map(Object.entries(TABLES).flatMap(([tools, load]) => names(tools).map((tool) => [tool, load])));
const loaded = new Set<Table>();

/** `python3.13` has the table of `python`, and `mcp__slack__post_message` that of `mcp`. */
function loaderOf(tool: string): (() => Table) | undefined {
  return loaders.get(tool.replace(/(?<=^(python|php|ruby))[\d.]+$|(?<=^mcp)__.*/s, ""));
}

export function hasTable(tool: string): boolean {
  return loaderOf(tool) !== undefined;
}

export function tableFor(tool: string): Table | undefined {
  const table = loaderOf(tool)?.();
  if (table) loaded.add(table);
  return table;
}

/** Undefined for a tool without a table. */
export function readCall(call: Call, world: World): Reading | undefined {
  const table = tableFor(call.tool);
  return table && readByTable(table, call, world);
}

/** This loads them all, so it is not for a shim or the hook. */
export function allTables(): Table[] {
  return Object.values(TABLES).map((load) => load());
}

/** Tables may share a pattern, which is listed once. */
export function builtInPatterns(): Pattern[] {
  const byId = Map.groupBy(allTables().flatMap(patternsOf), ({ id }) => id);
  return [...byId.values()].flatMap((same) => same.slice(0, 1));
}

/** An id usually starts with its tool's name or belongs to a tool that was just read, so few tables are loaded. */
export function findPattern(id: string): Pattern | undefined {
  const isWanted = (pattern: Pattern): boolean => pattern.id === id;
  tableFor(id.replace(/-.*/s, ""));
  return [...loaded].flatMap(patternsOf).find(isWanted) ?? builtInPatterns().find(isWanted);
}
