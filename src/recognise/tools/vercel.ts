import { resolve } from "node:path";
import type { Code, Line, Table } from "../tables/format";
import { lookUp } from "../tables/sources";
import type { Operation, World } from "../vocabulary";
import { among, isOn, last, values } from "./options";

const GLOBAL_VALUED = "--cwd -A --local-config -Q --global-config -S --scope -t --token -T --team --api";
const GLOBAL = `${GLOBAL_VALUED} -h --help -v --version -d --debug --color --no-color --non-interactive`;
/**
 * The commands besides `deploy` that know `--prod` or `--target`. A longer list would be wrong: to a version that
 * lacks a command, its name is a directory to deploy.
 */
const NOT_DEPLOYING = "build ls list pull metrics connect help env domains domain";

function deploysToProduction(line: Line): boolean {
  // Only global options may stand before a command: `vercel --prod build` deploys the directory named build.
  const first = line.tokens.find(({ kind, text }) => kind === "word" || (kind === "option" && !among(text, GLOBAL)));
  if (among(first?.text, NOT_DEPLOYING) || isOn(line, "--dry")) return false;
  // `--prod=false` counts as `--prod`, and `continue` finishes a deployment whose target was set earlier.
  return (
    last(line, "--prod") !== undefined ||
    values(line, "--target").some((target) => target.toLowerCase() === "production") ||
    (line.words.includes("continue") && last(line, "--id") !== undefined)
  );
}

function actionIs(harmless: string): Code<boolean> {
  return ({ operands: [action] }) => action === undefined || among(action, harmless);
}

function linkedProject(line: Line, world: World): Partial<Operation> {
  const linked = { file: resolve(line.cwd, ".vercel/project.json"), key: "projectName" };
  const subject = lookUp([{ option: "--project" }, { variable: "VERCEL_PROJECT_ID" }, linked], line, world);
  return { directory: line.cwd, subject, target: { name: subject ?? null } };
}

/** A deployment may name its directory, as in `vercel packages/web --prod`. */
function deployedProject(line: Line, world: World): Partial<Operation> {
  const [path = ""] = line.words.slice(line.words[0] === "deploy" ? 1 : 0);
  const isCommand = among(path, "init continue redeploy promote rollback rolling-release rr");
  return linkedProject({ ...line, cwd: resolve(line.cwd, isCommand ? "" : path) }, world);
}

/** In place of a path, newer versions take the name of an operation, as in `vercel api projects getProject`. */
function methodOf(line: Line): string {
  const [endpoint = "ls", operation = "get"] = line.operands;
  if (among(endpoint, "ls list") || last(line, "--generate") !== undefined) return "GET";
  const named = /^(get|list|search)/.test(operation) ? "GET" : /^(delete|remove)/.test(operation) ? "DELETE" : "POST";
  const hasBody = last(line, "-F --field -f --raw-field --input") !== undefined;
  return last(line, "-X --method")?.toUpperCase() ?? (hasBody && named === "GET" ? "POST" : named);
}

function requestedProject({ operands: [endpoint = ""] }: Line): Partial<Operation> {
  return { target: { name: /\/projects\/([^/?]+)/.exec(endpoint)?.[1] ?? null } };
}

export const vercel: Table = {
  names: ["vercel", "vc"],
  options: {
    valued: `${GLOBAL_VALUED} -e --env -b --build-env -m --meta --regions --archive -n --name --target -F --format
      --project --timeout --id --error --git-branch --type --visibility --value --environment --limit -N --next --cfg --dpl`,
    valuedIn: { api: "-X --method --field -f --raw-field -H --header --input --generate" },
    complete: true,
    help: "-h",
  },
  secrets: [
    { options: "-t --value", settings: "-e --env -b --build-env" },
    { only: "api", settings: "-F --field -f --raw-field" },
    // Older versions took the value among the words of `env add NAME [environment [branch]]`.
    { after: "env add|update|set *", except: "production preview development" },
  ],
  directory: [{ option: "--cwd" }],
  patterns: [
    {
      id: "vercel-deploy-prod",
      summary: "changing what runs in production",
      commands: [
        { match: "", except: (line) => !deploysToProduction(line), details: deployedProject },
        { match: "redeploy", details: linkedProject },
        { match: "promote|rollback", except: actionIs("status"), details: linkedProject },
        { match: "rolling-release|rr", except: actionIs("inspect fetch"), details: linkedProject },
      ],
      examples: [
        "vercel --prod",
        "vercel promote dpl_1",
        "vercel rollback dpl_1",
        "vc deploy --target production",
        "vercel redeploy dpl_1",
        "vercel rolling-release complete",
      ],
    },
    {
      id: "vercel-env",
      summary: "every env command but listing",
      commands: [{ match: "env", except: actionIs("ls list"), details: linkedProject }],
      examples: ["vercel env add API_KEY production", "vercel env pull"],
    },
    {
      id: "vercel-domains",
      summary: "every domains command but listing and inspecting",
      commands: [
        { match: "domains|domain", except: actionIs("ls list inspect check price search"), details: linkedProject },
      ],
      examples: ["vercel domains add acme.test shop", "vercel domains rm acme.test"],
    },
    // These two name what they act on, which need not be the linked project.
    {
      id: "vercel-remove",
      optional: true,
      summary: "removing a deployment, a project, a store, a record or anything else; pausing a project",
      commands: [
        {
          match: `rm|remove, project|projects rm|remove|delete|pause, blob del|delete-store|empty-store,
            cache dangerously-delete, git disconnect, certs|cert|dns|integration|integration-resource|ir rm|remove|delete,
            storage|edge-config|global-config|flags|redirects|redirect|routes|webhooks|webhook rm|remove|delete,
            deploy-hooks|deploy-hook|tokens|schedules|kms|vcr|connect rm|remove|delete`,
          except: deploysToProduction,
        },
      ],
      examples: ["vercel rm shop", "vercel project remove shop", "vercel dns rm rec_1"],
    },
    {
      id: "vercel-alias",
      optional: true,
      summary: "pointing a domain at a deployment, or removing an alias",
      // Without a word of its own, `alias` means `alias set`.
      commands: [
        {
          match: "alias|aliases|ln",
          except: (line) => among(line.operands[0], "ls list") || deploysToProduction(line),
        },
      ],
      examples: ["vercel alias set dpl_1 acme.test", "vercel alias rm acme.test"],
    },
    {
      id: "vercel-api-delete",
      agentOnly: true,
      summary: "a DELETE request through vercel api",
      commands: [{ match: "api", except: (line) => methodOf(line) !== "DELETE", details: requestedProject }],
      examples: ["vercel api /v9/projects/shop -X DELETE"],
    },
    {
      id: "vercel-api-write",
      agentOnly: true,
      summary: "any other request through vercel api that is no GET",
      commands: [
        { match: "api", except: (line) => among(methodOf(line), "GET HEAD DELETE"), details: requestedProject },
      ],
      examples: ["vercel api /v10/projects -F name=shop"],
    },
  ],
  passes: [
    "vercel",
    "vercel --target staging",
    "vercel env ls",
    "vercel rollback",
    "vercel alias ls",
    "vercel api /v2/user",
  ],
};
