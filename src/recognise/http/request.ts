/** Judges an HTTP request, whichever client makes it. */

import { join, resolve } from "node:path";
import { attempt } from "../../os/errors";
import { isStandardInput } from "../../os/paths";
import { sha256 } from "../../os/text";
import { isSecretName } from "../../secrets/names";
import { isWebhook } from "../../secrets/webhooks";
import type { Line, TablePattern } from "../tables/format";
import { secretsIn } from "../tables/sent";
import { addressOfUrl, localityOf } from "../targets/local";
import { among } from "../tools/options";
import { field, readData, readNamedFile } from "../tools/project";
import type { Harm, Operation, Reading, Target, World } from "../vocabulary";

export interface HttpRequest {
  method: string;
  /** As it was typed, so perhaps without a scheme. */
  url: string;
  /** Each as `Name: value`. */
  headers: readonly string[];
  /** The parts of the body that stand on the command line. */
  data: readonly string[];
  /** The files that it sends. A dash stands for standard input. */
  files: readonly string[];
  /** An option gives a password, a token, a cookie or a certificate. */
  logsIn: boolean;
  /** The client looks for the host's password in `~/.netrc` by itself. */
  usesNetrc?: boolean;
  /** The Unix socket to which it connects instead of the host. */
  socket?: string;
  /** An option sends it through a proxy or to another address, so a local host name proves nothing. */
  isRerouted?: boolean;
}

const READING_METHODS = "GET HEAD OPTIONS TRACE PROPFIND REPORT SEARCH QUERY";
/** These webhooks act on a GET as well. */
const ACTS_ON_GET =
  /^(api\.render\.com\/deploy\/|api\.vercel\.com\/v1\/integrations\/deploy|api\.telegram\.org\/bot[^/]+\/send)/;
/** Search engines and metrics servers take their queries by POST. */
const SEARCHES = /\/(_search|_msearch|_count|_mget|api\/v1\/query(_range)?)\/?$/;
/** Some APIs delete by POST, as in `/_delete_by_query`, `/chat.delete` and `/doDelete`. */
const DELETING_PATH = /(?:[/_.:-][dD]|[a-z]D)(?:elete|estroy)(?![a-z])[\w-]{0,40}\/?$/;
const CREDENTIAL_HEADER = /auth|cookie|token|key|secret|passw|session|signature/i;
const GRAPHQL_TEXT = /"""[\s\S]*?(?:"""|$)|"(?:\\.|[^"\\])*"?|#[^\r\n]*/g;

export function httpPatterns(deleteExample: string, writeExample: string): TablePattern[] {
  return [
    {
      id: "http-delete",
      summary: "a DELETE request, or a POST whose path says that it deletes",
      examples: [deleteExample],
    },
    {
      id: "http-write",
      summary: "a PUT or a PATCH, and a POST that has credentials, uploads a file or calls a webhook",
      examples: [writeExample],
    },
  ];
}

function targetOf({ socket, isRerouted }: HttpRequest, url: URL | null, cwd: string, world: World): Target {
  const address = socket ? { host: resolve(cwd, socket) } : url && addressOfUrl(url.href);
  if (!address) return { name: null };
  return { name: address.host, ...(!isRerouted && localityOf(address, cwd, world)) };
}

/** Undefined if a part of it cannot be read. */
function bodyOf({ data, files }: HttpRequest, line: Line, world: World): string | undefined {
  const contents = files.map((file) => readNamedFile(file, line, world));
  return contents.includes(undefined) ? undefined : [...data, ...contents].join("&");
}

/** The top-level fields of a body in JSON or in a form's encoding. A list of objects gives the fields of them all. */
function fieldsOf(body: string): [name: string, value: string][] {
  const json: unknown = attempt(() => JSON.parse(body));
  if (typeof json !== "object" || json === null) return [...new URLSearchParams(body)];
  const entries = [json]
    .flat()
    .flatMap((each) => Object.keys(each ?? {}).map((name) => [name, field(each, name)] as const));
  return entries.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
}

/** Undefined if the request is no GraphQL. */
function graphqlKind(queries: readonly string[]): "query" | "mutation" | undefined {
  const documents = queries.map((query) => query.replace(GRAPHQL_TEXT, " ").trim());
  const isGraphql = (document: string): boolean =>
    /^(\{\s*[\w.]|(query|mutation|subscription|fragment)\b[^{]*\{)/.test(document);
  if (documents.length === 0 || !documents.every(isGraphql)) return undefined;
  return documents.some((document) => /(^|\})[\s,]*mutation\b/.test(document)) ? "mutation" : "query";
}

function hasCredentials(request: HttpRequest, url: URL, names: readonly string[], line: Line, world: World): boolean {
  const netrc = request.usesNetrc ? readData(join(line.env.HOME ?? "/", ".netrc"), String, world) : undefined;
  return (
    request.logsIn ||
    url.username !== "" ||
    request.headers.some((header) => /^(?!idempotency)[^:]*/i.exec(header)?.[0].match(CREDENTIAL_HEADER)) ||
    names.some((name) => isSecretName(name) || among(name, "key auth sig code")) ||
    (typeof netrc === "string" && netrc.split(/\s+/).includes(url.hostname))
  );
}

function leaksOf({ data, files }: HttpRequest, url: URL | null, cwd: string): Harm[] {
  // An API is sent credentials on purpose, but a chat's webhook shows its text to others.
  const texts = url && isWebhook(url) ? data : [];
  return secretsIn({ texts, where: "the message", files }, cwd);
}

function isGithub({ hostname }: URL, { env }: Line): boolean {
  return among(hostname, "api.github.com uploads.github.com") || hostname === env.GH_HOST;
}

function operationsOf(request: HttpRequest, line: Line, world: World): readonly Operation[] {
  const url = URL.parse(request.url.includes("://") ? request.url : `http://${request.url}`);
  const override = request.headers.map((header) => /^x-(?:http-)?method(?:-override)?:\s*(\w+)/i.exec(header)?.[1]);
  const method = (
    override.find((name) => name && !among(name.toUpperCase(), READING_METHODS)) ?? request.method
  ).toUpperCase();
  const isRead = among(method, READING_METHODS) && !(url && ACTS_ON_GET.test(url.hostname + url.pathname));
  if (isRead || url?.protocol === "file:") return [];

  const target = targetOf(request, url, line.cwd, world);
  // The input of a request to this machine is left alone.
  const body = bodyOf(request, target.local ? { ...line, stdin: undefined } : line, world);
  const fields = [...(url?.searchParams ?? []), ...fieldsOf(body ?? "")];
  const valuesOf = (key: RegExp): string[] => fields.flatMap(([name, value]) => (key.test(name) ? [value] : []));
  const sent = {
    covers: sha256(body ?? ""),
    needsInput: request.files.some(isStandardInput),
    agentOnly: true,
  };
  if (url && isGithub(url, line)) {
    const { readRequest } = require("../tools/gh/api") as typeof import("../tools/gh/api");
    const parameters = (key: RegExp) => (body === undefined ? [undefined] : valuesOf(key));
    const host = url.hostname.replace(/^(api|uploads)\.(?=github\.com$)/, "");
    const { operations = [] } = readRequest({ method, url, host, parameters }, line, world);
    return operations.map((operation) => Object.assign(operation, sent));
  }

  const deletes =
    method === "DELETE" ||
    valuesOf(/^_method$/).some((value) => /^delete$/i.test(value)) ||
    (method === "POST" && DELETING_PATH.test(url?.pathname ?? ""));
  if (url && method === "POST" && !deletes) {
    const isBare = request.headers.some((header) => /^content-type:\s*application\/graphql\b/i.test(header));
    const kind = body === undefined ? undefined : graphqlKind(isBare ? [body] : valuesOf(/^query$/));
    if (kind === "query" || SEARCHES.test(url.pathname)) return [];
    const names = fields.map(([name]) => name);
    const matters =
      kind || request.files.length > 0 || isWebhook(url) || hasCredentials(request, url, names, line, world);
    if (!matters) return [];
  }
  const lines = [
    ...request.files.map((file) => `It uploads ${isStandardInput(file) ? "its standard input" : file}.`),
    ...(body === undefined ? ["What it sends cannot be read beforehand."] : []),
  ];
  return [
    {
      pattern: deletes ? "http-delete" : "http-write",
      directory: line.cwd,
      target,
      // The path of a webhook is a secret.
      subject: url && !isWebhook(url) ? `${method} ${url.pathname}` : method,
      harms: target.local ? [] : leaksOf(request, url, line.cwd),
      describe: () => ({ lines }),
      ...sent,
    },
  ];
}

export function readRequests(requests: readonly HttpRequest[], line: Line, world: World): Reading {
  const operations = requests.flatMap((request) => operationsOf(request, line, world));
  return operations.length > 0 ? { operations } : {};
}
