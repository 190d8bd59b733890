/** `gh api`: works out the request, and gives it the pattern of the command that does the same. */
import type { Line } from "../../tables/format";
import { sentInput } from "../../tables/sent";
import type { Call, Harm, Reading, World } from "../../vocabulary";
import { last } from "../options";
import { ANY_WRITE, type Effect, located, mergeDescription, UNKNOWN_REPOSITORY, unknown } from "./effect";
import { readGraphql } from "./graphql";
import { type Parameters, requestParameters } from "./parameters";
import { readRest } from "./rest";

/** The patterns that are on without any rule. */
const ALWAYS_ON = /^(git-.*|gh-(pr-create|pr-merge|repo-create|repo-delete|release-create|unknown))$/;
/** The parameters that hold a text for others to read. */
const POSTED = /^(title|body|message|description|query|files|content|.*\[(body|content)])$/;

export function readApi(line: Line, world: World): Reading {
  const hasBody = last(line, "-f --raw-field -F --field") !== undefined || last(line, "--input");
  const method = (last(line, "-X --method") ?? (hasBody ? "POST" : "GET")).toUpperCase();
  const [endpoint] = line.operands;
  if (endpoint === undefined || ["", "GET", "HEAD", "OPTIONS"].includes(method)) return {};

  // The base only lets a relative endpoint be parsed.
  const absolute = endpoint.includes("://");
  const url = URL.parse(absolute ? endpoint : `https://base.invalid/${endpoint}`);
  if (!url) return { operations: [located(unknown("a request to an address that cannot be parsed"), line, world)] };
  const host = absolute ? url.hostname : last(line, "--hostname");
  return readRequest({ method, url, host, parameters: requestParameters(line, url.searchParams, world) }, line, world);
}

/** A request to GitHub's API that is no GET. Without a `host` it goes to the one that gh is logged in to. */
interface ApiRequest {
  method: string;
  url: URL;
  host?: string;
  parameters: Parameters;
}

function postedSecrets(parameters: Parameters): Harm[] {
  const texts = parameters(POSTED).filter((text) => text !== undefined);
  if (texts.length === 0) return [];
  const { secretsInText } = require("../../leaks") as typeof import("../../leaks");
  return texts.flatMap((text) => secretsInText(text, "the request"));
}

export function readRequest({ method, url, host, parameters }: ApiRequest, call: Call, world: World): Reading {
  const path = normalPath(url);
  const effects = /^graphql$/i.test(path) ? readGraphql(parameters) : readRest(method, path, parameters);
  if (!effects) return {};

  // A rule on `gh-api-write` covers every write that no default pattern does, also one with a closer name.
  const isCovered = effects.some((effect) => effect === ANY_WRITE || ALWAYS_ON.test(effect.pattern));
  const all: Effect[] = [...effects, ...(isCovered ? [] : [{ ...ANY_WRITE, onlyByRule: true }])];
  const repository = repositoryIn(path, host, call);
  const number = /^repos\/[^/]+\/[^/]+\/(?:pulls|issues)\/(\d+)(?:\/|$)/i.exec(path)?.[1];
  const harms = postedSecrets(parameters);
  const shared = { repository, number, subject: `${method} ${path}`, ...(harms.length > 0 && { harms }) };
  // A text that cannot be read from the line or from a file comes from standard input.
  const piped =
    call.args.some((arg) => /(?:^|=@?)(?:-|\/dev\/stdin)$/.test(arg)) && parameters(POSTED).includes(undefined);
  const operations = all.map((effect) => {
    const isMerge = number && effect.pattern === "gh-pr-merge";
    const describe = isMerge ? mergeDescription({ selector: number, repository }, call) : undefined;
    return located({ ...shared, ...(piped && sentInput(call)), describe, ...effect }, call, world);
  });
  return { operations };
}

/** Decoded, without spare slashes, and without the prefix of an Enterprise server. */
function normalPath(url: URL): string {
  const decoded = url.pathname.replace(/(%[\da-f]{2})+/gi, (run) =>
    Buffer.from(run.replaceAll("%", ""), "hex").toString(),
  );
  const segments = decoded.split("/").filter(Boolean);
  return segments.join("/").replace(/^api\/(v3\/)?/i, "");
}

function repositoryIn(path: string, host: string | undefined, call: Call): string | undefined {
  const name = /^repos\/([^/]+\/[^/]+)/i.exec(path)?.[1];
  if (name === undefined) return UNKNOWN_REPOSITORY;
  if (host) return `${host}/${name}`;
  return name === "{owner}/{repo}" || name === ":owner/:repo" ? call.env.GH_REPO || undefined : name;
}
