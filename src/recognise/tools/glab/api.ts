/** `glab api`: gives a request the pattern of the command that does the same. It takes its fields as `gh api` does. */
import { attempt } from "../../../os/errors";
import type { Line } from "../../tables/format";
import type { Operation, Reading, World } from "../../vocabulary";
import { readGraphql } from "../gh/graphql";
import { type Parameters, postedBy, requestOf } from "../gh/parameters";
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
  const request = requestOf(line, world);
  if (!request) return {};
  if (request === "unparsable") return { operations: [{ pattern: "glab-write", directory: line.cwd }] };
  const { method, url, host, parameters } = request;
  const path = url.pathname
    .split("/")
    .filter(Boolean)
    .join("/")
    .replace(/^api\/(v4\/)?/, "");
  const effect = path === "graphql" ? effectOfGraphql(parameters) : effectOfRest(method, path);
  if (!effect) return {};

  const remote = findProject(projectIn(path, host, line), line, world);
  const operation: Operation = {
    ...effect,
    directory: line.cwd,
    remote,
    target: { name: nameOf(remote) },
    subject: `${method} ${path}`,
    ...postedBy(parameters, line),
    ...(effect.pattern === "glab-mr-merge" && { destinations: ["refs/heads/*"] }),
    ...(effect.pattern === "glab-mr-create" && { unusual: whyNotARemote(remote, line, world) }),
  };
  return { operations: [operation] };
}
