/** Checked against the commands and the help of glab 1.91. */
import type { Line, Resolved, Sent, Table } from "../tables/format";
import type { Operation, Target, World } from "../vocabulary";
import { configFile, findProject, nameOf, selectedProject, whyNotARemote } from "./glab/project";
import { last } from "./options";
import { readData, text } from "./project";
import { splitWords } from "./words";

const POST: Sent = { texts: "-t --title -d --description" };
const RELEASE: Sent = { texts: "-n --name -N --notes -T --tag-message", files: "-F --notes-file", filesFrom: 1 };

/** glab comes with an alias `ci`, over which its command of that name wins. */
function expandAlias(line: Line, world: World): Resolved {
  const [name = "", ...args] = line.args;
  const alias =
    name === "ci" ? undefined : text(readData(configFile("aliases.yml", line), Bun.YAML.parse, world), name);
  if (alias === undefined) return { args: line.args };
  if (alias.startsWith("!")) return { scripts: [{ line: alias.slice(1), args, cwd: line.cwd, env: line.env }] };
  const words = (splitWords(alias) ?? []).map((word) => word.replace(/\$(\d+)/g, (_, at) => args[at - 1] ?? ""));
  return { args: [...words, ...args.filter((_, at) => !alias.includes(`$${at + 1}`))] };
}

/** The commands for a whole project take its name as a word. A group's variables belong to no project. */
function projectOf(line: Line): string | undefined {
  const [group = "", verb, name] = line.words;
  if (/^(repo|project)$/.test(group) && (name || verb === "create")) return name ?? "";
  return /^(ssh-key|gpg-key)$/.test(group) || last(line, "-g --group") ? "" : selectedProject(line);
}

function target(line: Line, world: World): Target {
  return { name: nameOf(findProject(projectOf(line), line, world)) };
}

function located(line: Line, world: World): Partial<Operation> {
  const remote = findProject(projectOf(line), line, world);
  return { remote, target: { name: nameOf(remote) }, subject: line.operands[0] };
}

function merged(line: Line, world: World): Partial<Operation> {
  return { ...located(line, world), destinations: ["refs/heads/*"] };
}

function opened(line: Line, world: World): Partial<Operation> {
  const details = located(line, world);
  const isNamed = selectedProject(line) !== undefined;
  return { ...details, unusual: isNamed && details.remote ? whyNotARemote(details.remote, line, world) : undefined };
}

export const glab: Table = {
  names: ["glab"],
  agentOnly: true,
  resolve: expandAlias,
  options: {
    valued: "-R --repo --hostname -g --group --title --description --message --label --assignee --milestone",
    valuedIn: {
      api: "-X --method -f --raw-field -F --field --form -H --header --input --output",
      "mr|issue|incident|snippet create|new|update": "-t -d -l -a -m",
      "mr|issue|incident merge|accept|note|comment": "-m --squash-message --sha",
      release: "-n --name -N --notes -F --notes-file -T --tag-message -r --ref -m -a --assets-links",
      "repo|project": "-d -n --name -t --tag --defaultBranch --remoteName",
      "variable|var": "-v --value -s --scope -t --type -d",
    },
    switches:
      "-y --fill --draft --push --squash --rebase --remove-source-branch --auto-merge --paginate --silent --private --public --internal",
    help: "-h",
  },
  secrets: [
    { only: "variable|var", options: "-v --value", after: "variable|var set|new|create|update *" },
    { only: "ci|pipe|pipeline|schedule", options: "-t", settings: "--variable --variables --variables-env" },
    { only: "api", settings: "--form" },
  ],
  target,
  readers: { api: (line, world) => (require("./glab/api") as typeof import("./glab/api")).readApi(line, world) },
  reads: {
    nouns: "deploy-key ssh-key",
    verbs: "checkout download clone export approvers issues contributors trace artifact compile jobs managers graph",
    writeVerbs: "note comment reopen rebase subscribe unsubscribe todo fork mirror transfer retry lock unlock",
    commands: `auth|config|alias|check-update|completion|changelog|attestation|duo|mcp|co, repo|project archive,
      opentofu init, cluster agent update-kubeconfig, stack amend|create|first|last|move|next|prev|save|switch`,
  },
  patterns: [
    {
      id: "glab-mr-merge",
      summary: "merging a merge request, now or automatically",
      commands: [
        { match: "mr merge|accept", sends: { texts: "-m --message --squash-message" }, details: merged },
        { match: "mr create|new --auto-merge", details: merged },
      ],
      examples: ["glab mr merge 7 --yes", "glab api -X PUT projects/:id/merge_requests/7/merge"],
    },
    {
      id: "glab-mr-create",
      summary: "opening a merge request, with the push that glab makes for it",
      commands: [{ match: "mr create|new", includes: ["git-push"], sends: POST, details: opened }],
      examples: ["glab mr create --fill"],
    },
    {
      id: "glab-mr-edit",
      summary: "editing a merge request, or marking it ready or a draft",
      commands: [{ match: "mr update", sends: POST, details: located }],
      examples: ["glab mr update 7 --ready"],
    },
    {
      id: "glab-repo-create",
      summary: "creating a project",
      commands: [{ match: "repo|project create", details: located }],
      examples: ["glab repo create acme/shop --private"],
    },
    {
      id: "glab-repo-delete",
      summary: "deleting a project",
      commands: [{ match: "repo|project delete", details: located }],
      examples: ["glab repo delete acme/shop", "glab api -X DELETE projects/acme%2Fshop"],
    },
    {
      id: "glab-release-create",
      summary: "creating a release, or uploading files to one",
      commands: [{ match: "release create|upload", sends: RELEASE, details: located }],
      examples: ["glab release create v1.2.0"],
    },
    {
      id: "glab-comment",
      summary: "commenting on a merge request or an issue",
      commands: [
        {
          match: "mr|issue|incident note|comment",
          except: ({ operands }) => operands[0] === "list",
          sends: { texts: "-m --message" },
          details: located,
        },
      ],
      examples: ["glab mr note 7 -m Done"],
    },
    { id: "glab-delete", summary: "deleting anything else", deletes: true, examples: ["glab release delete v1.2.0"] },
    {
      id: "glab-write",
      summary: "any other command or request that is not a known read",
      writes: true,
      commands: [
        { match: "issue create|new|update", sends: POST, details: located },
        { match: "snippet create|new", sends: { ...POST, filesFrom: 0, readsInput: true }, details: located },
      ],
      examples: ["glab mr approve 7", "glab ci run", "glab variable set MODE 1"],
    },
  ],
  passes: ["glab mr view 7", "glab ci trace", "glab repo archive", "glab auth login", "glab api projects/:id/issues"],
};
