/** `glab api`: gives a request the pattern of the command that does the same. It takes its fields as `gh api` does. */
import { attempt } from "../../../os/errors";
import { secretsInText } from "../../leaks";
import type { Line } from "../../tables/format";
import type { Operation, Reading, World } from "../../vocabulary";
import { readGraphql } from "../gh/graphql";
import { type Parameters, requestParameters } from "../gh/parameters";
import { among, last } from "../options";
import { findProject, nameOf, selectedProject, whyNotARemote } from "./project";

type Effect = Pick<Operation, "pattern" | "also">;

/** The first that fits counts. `project` stands for `projects/<id>`. */
const ENDPOINTS: readonly [request: RegExp, pattern: string][] = [
  [/^(PUT project\/merge_requests\/[^/]+\/merge|POST project\/merge_trains\/.*)$/, "glab-mr-merge"],
  [/^POST project\/merge_requests$/, "glab-mr-create"],
  [/^POST projects$/, "glab-repo-create"],
  [/^DELETE project$/, "glab-repo-delete"],
  [/^POST project\/releases$/, "glab-release-create"],
  [/^POST project\/.*\/(notes|discussions)$/, "glab-comment"],
  [/^DELETE /, "glab-delete"],
];

function effectOfGraphql(parameters: Parameters): Effect | undefined {
  if (!readGraphql(parameters)) return undefined;
  const queries = parameters(/^query$/);
  if (queries.includes(undefined)) return { pattern: "glab-mr-merge", also: ["glab-delete", "glab-write"] };
  if (/\bmergeRequestAccept\b/.test(queries.join())) return { pattern: "glab-mr-merge", also: ["glab-write"] };
  return { pattern: /(delete|destroy|remove)\w*\s*\(/i.test(queries.join()) ? "glab-delete" : "glab-write" };
}

function effectOfRest(method: string, path: string): Effect {
  const request = `${method} ${path.replace(/^projects\/(:namespace\/:repo|[^/]+)/, "project")}`;
  return { pattern: ENDPOINTS.find(([endpoint]) => endpoint.test(request))?.[1] ?? "glab-write" };
}

/** Undefined for the checkout's project, for which placeholders such as `:id` stand. */
function projectIn(path: string, host: string | undefined, line: Line): string | undefined {
  const id = /^projects\/([^/]+)/.exec(path)?.[1] ?? "";
  if (id.startsWith(":")) return selectedProject(line);
  const name = attempt(() => decodeURIComponent(id)) ?? "";
  return host && name.includes("/") ? `https://${host}/${name}` : name;
}

export function readApi(line: Line, world: World): Reading {
  const hasBody = last(line, "-f --raw-field -F --field --form --input") !== undefined;
  const method = (last(line, "-X --method") ?? (hasBody ? "POST" : "GET")).toUpperCase();
  const [endpoint] = line.operands;
  if (endpoint === undefined || among(method, "GET HEAD OPTIONS")) return {};

  const absolute = URL.parse(endpoint);
  const url = absolute ?? new URL(`https://base.invalid/${endpoint}`);
  const path = url.pathname
    .split("/")
    .filter(Boolean)
    .join("/")
    .replace(/^api\/(v4\/)?/, "");
  const parameters = requestParameters(line, url.searchParams, world);
  const effect = path === "graphql" ? effectOfGraphql(parameters) : effectOfRest(method, path);
  if (!effect) return {};

  const remote = findProject(projectIn(path, absolute?.hostname, line), line, world);
  const posted = parameters(/^(title|body|description|content|query)$/).filter((text) => text !== undefined);
  const operation: Operation = {
    ...effect,
    directory: line.cwd,
    remote,
    target: { name: nameOf(remote) },
    subject: `${method} ${path}`,
    harms: posted.flatMap((text) => secretsInText(text, "the request")),
    ...(effect.pattern === "glab-mr-merge" && { destinations: ["refs/heads/*"] }),
    ...(effect.pattern === "glab-mr-create" && { unusual: whyNotARemote(remote, line, world) }),
  };
  return { operations: [operation] };
}
