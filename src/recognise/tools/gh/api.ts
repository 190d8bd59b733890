/** `gh api`: works out the request, and gives it the pattern of the command that does the same. */
import type { Call, World } from "../../vocabulary";
import { last, type Parsed } from "../options";
import { ANY_WRITE, type Effect, UNKNOWN_REPOSITORY, unknown } from "./effect";
import { readGraphql } from "./graphql";
import { requestParameters } from "./parameters";
import { isOnByDefault } from "./patterns";
import { readRest } from "./rest";

export function readApi(args: Parsed, call: Call, world: World): Effect[] {
  const hasBody = last(args, "f raw-field F field") !== undefined || last(args, "input");
  const method = (last(args, "X method") ?? (hasBody ? "POST" : "GET")).toUpperCase();
  const [endpoint] = args.words;
  if (endpoint === undefined || ["", "GET", "HEAD", "OPTIONS"].includes(method)) return [];

  // The base only lets a relative endpoint be parsed.
  const absolute = endpoint.includes("://");
  const url = URL.parse(absolute ? endpoint : `https://base.invalid/${endpoint}`);
  if (!url) return [unknown("a request to an address that cannot be parsed")];
  const path = normalPath(url);
  const parameters = requestParameters(args, url.searchParams, call, world);
  const effects = /^graphql$/i.test(path) ? readGraphql(parameters) : readRest(method, path, parameters);
  if (!effects) return [];

  // A rule on `gh-api-write` covers every write that no default pattern does, also one with a closer name.
  const isCovered = effects.some((effect) => effect === ANY_WRITE || isOnByDefault(effect));
  const repository = repositoryIn(path, absolute ? url.hostname : last(args, "hostname"), call);
  const number = /^repos\/[^/]+\/[^/]+\/(?:pulls|issues)\/(\d+)(?:\/|$)/i.exec(path)?.[1];
  return [...effects, ...(isCovered ? [] : [{ ...ANY_WRITE, onlyByRule: true }])].map((effect) => ({
    repository,
    number,
    subject: `${method} ${path}`,
    ...(number && effect.pattern === "gh-pr-merge" && { merge: { selector: number, repository } }),
    ...effect,
  }));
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
