/** Which server an MCP call goes to, and whether that works only on this machine. */
import { wordsOf } from "../../secrets/names";
import { parseUrl, targetOf, targetOfUrl } from "../databases/connection";
import { addressOfUrl, localityOf } from "../targets/local";
import { among } from "../tools/options";
import type { Target, World } from "../vocabulary";
import { type McpCall, nameSplitsOf } from "./call";

/** A server as the agent's settings describe it. */
export interface ConfiguredServer {
  name: string;
  /** The program and its arguments, if the agent starts it. */
  command: readonly string[];
  url?: string;
  env: Readonly<Record<string, string>>;
  /** A project defines it, so another project may mean another server by the same name. */
  isProjects: boolean;
}

/** Any one of these in a server's name or command tells that it edits code, or drives a browser or a simulator. */
const LOCAL_PRODUCTS = `playwright puppeteer selenium browsermcp chrome firefox devtools serena jetbrains intellij vscode xcode
  xcodebuild xcodebuildmcp simulator lsp repomix taskmaster sequentialthinking storybook eslint blender`;
/** These say so only if the name has no other words, since `drive-files` is not on this machine. */
const LOCAL_WORDS = `filesystem file files system fs memory knowledge graph browser use ide editor git code search index ast
  grep sequential thinking desktop commander task master shadcn time repl node js computer`;
const FILLERS = "mcp server plugin local modelcontextprotocol basic ai latest";
/** Under any name, a server with these tools is a browser, or the reference server for files or for memory. */
const LOCAL_TOOLS =
  /^(browser|puppeteer|playwright)_|^((create|delete)_(entities|relations)|(add|delete)_observations)$/;
const FILE_TOOLS = "write_file edit_file move_file create_directory";

const DATABASES =
  "postgres postgresql pg mysql mariadb mssql mongo mongodb redis valkey sqlite duckdb sql db dbhub database supabase";
const HOST_VARIABLE = /^(PG|(DB|DATABASE|POSTGRES(QL)?|PG|MYSQL|MARIADB|MSSQL|REDIS|MONGO(DB)?)_)HOST$/;
const DATABASE_FILE = /^(sqlite|duckdb):|^[^:]+\.(db|sqlite3?|duckdb)$/;

/** Agents replace the characters that a tool's name may not have. */
function simplified(name: string): string {
  return name.replace(/[^a-z\d]/gi, "_");
}

/** Where the agent joins the two names, the settings tell where the server's ends. */
export function identify(
  call: McpCall,
  servers: readonly ConfiguredServer[],
): { name: string; tool: string; server?: ConfiguredServer } {
  const splits = nameSplitsOf(call);
  for (const [name, tool] of splits.toReversed()) {
    const server = servers.find((each) =>
      name
        ? simplified(each.name) === simplified(name)
        : [each.name, each.url, each.command.join(" ")].includes(call.address ?? "\0"),
    );
    if (server) return { name: server.name, tool, server };
  }
  const [name = "", tool = ""] = splits[0] ?? [];
  return { name, tool };
}

/** The server's name and those of the packages that it is started from, each as words. A path may hold any word. */
function namesOfServer(name: string, server: ConfiguredServer | undefined): string[][] {
  const packages = (server?.command.slice(0, 4) ?? []).filter((word) => /^@|^\w[^/]*mcp|^mcp/.test(word));
  const all = [name, ...packages.map((word) => word.replace(/(?<=.)@.*/s, ""))];
  return all.map((each) => wordsOf(each).filter((word) => !among(word, FILLERS)));
}

function localityOfUrl(url: string, cwd: string, world: World): Omit<Target, "name"> {
  const address = addressOfUrl(url);
  return address ? localityOf(address, cwd, world) : {};
}

/** Whether it is a server for files, memory, a browser, code search or an editor. */
export function worksOnThisMachine(
  { name, tool, server }: ReturnType<typeof identify>,
  { input }: McpCall,
  cwd: string,
  world: World,
): boolean {
  if (server?.url && !localityOfUrl(server.url, cwd, world).local) return false;
  const isLocal = (words: readonly string[]): boolean =>
    words.some((word) => among(word, LOCAL_PRODUCTS)) ||
    (words.length > 0 && words.every((word) => among(word, LOCAL_WORDS)));
  // Servers for cloud drives have such tools too, but their paths are not this machine's.
  const path = input.path ?? input.source;
  const editsProject = among(tool, FILE_TOOLS) && typeof path === "string" && path.startsWith(`${cwd}/`);
  return LOCAL_TOOLS.test(tool) || editsProject || namesOfServer(name, server).some(isLocal);
}

/** The databases that a server's command and variables name, and that the call itself does. */
function databasesOf({ command, env }: ConfiguredServer, { input }: McpCall, cwd: string, world: World): Target[] {
  const given = [
    ...command.map((word) => word.replace(/^[\w-]+=/, "")),
    ...Object.values(env),
    ...Object.values(input),
  ];
  const byUrl = given.flatMap((value): Target[] => {
    if (typeof value !== "string") return [];
    if (parseUrl(value)?.server) return [targetOfUrl(value, cwd, world)];
    return DATABASE_FILE.test(value) && !Object.values(input).includes(value) ? [{ name: value, local: true }] : [];
  });
  const byHost = Object.entries(env).flatMap(([variable, host]) => {
    if (!HOST_VARIABLE.test(variable)) return [];
    const kind = /MYSQL|MARIA/.test(variable) ? "mysql" : /REDIS/.test(variable) ? "redis" : "postgres";
    return [targetOf({ host, port: env[variable.replace("HOST", "PORT")] }, kind, cwd, world)];
  });
  // An address in a variable that the hook does not have may lead anywhere.
  const addresses = [
    ...command,
    ...Object.keys(env).flatMap((name) => (/UR[LI]|DSN|CONN/.test(name) ? env[name] : [])),
  ];
  const unknown = addresses.some((value) => /^(\$|\{env:)/.test(value ?? "")) ? [{ name: null }] : [];
  return [...byUrl, ...byHost, ...unknown];
}

/**
 * The target is the server's name. Only a server for a database can be local by its address, since any other that
 * listens on this machine may be a gateway to a service.
 */
export function targetOfServer(
  { name, server }: ReturnType<typeof identify>,
  call: McpCall & { hasSql: boolean },
  cwd: string,
  world: World,
): Target {
  const target = { name: name || null, ...(server?.isProjects && { implicit: true }) };
  const isDatabase =
    call.hasSql ||
    namesOfServer(name, server)
      .flat()
      .some((word) => among(word, DATABASES));
  if (!isDatabase) return target;
  if (server?.url) return { ...target, ...localityOfUrl(server.url, cwd, world) };
  const databases = server ? databasesOf(server, call, cwd, world) : [];
  if (databases.length === 0 && name === "sqlite") return { ...target, local: true };
  const database = databases.find(({ local }) => !local) ?? databases[0];
  if (!database?.name) return target;
  const details = [database.name, database.details].filter(Boolean).join(", ");
  return { ...database, ...target, alias: database.name, details };
}
