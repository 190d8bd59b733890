/** `gh api`: works out the request, and gives it the pattern of the command that does the same. */
import type { Line } from "../../tables/format";
import type { Call, Reading, World } from "../../vocabulary";
import { ANY_WRITE, type Effect, located, mergeDescription, UNKNOWN_REPOSITORY, unknown } from "./effect";
import { readGraphql } from "./graphql";
import { type ApiRequest, postedBy, requestOf } from "./parameters";
import { readRest } from "./rest";

/** The patterns that are on without any rule. */
const ALWAYS_ON = /^(git-.*|gh-(pr-create|pr-merge|repo-create|repo-delete|release-create|unknown))$/;

export function readApi(line: Line, world: World): Reading {
  const request = requestOf(line, world);
  if (request !== "unparsable") return request ? readRequest(request, line, world) : {};
  return { operations: [located(unknown("a request to an address that cannot be parsed"), line, world)] };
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
  const shared = { repository, number, subject: `${method} ${path}`, ...postedBy(parameters, call) };
  const operations = all.map((effect) => {
    const isMerge = number && effect.pattern === "gh-pr-merge";
    const describe = isMerge ? mergeDescription({ selector: number, repository }, call) : undefined;
    return located({ ...shared, describe, ...effect }, call, world);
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
