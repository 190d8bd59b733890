import { join, resolve } from "node:path";
import { patterns } from "../pattern-rows";
import type { Call, Reading, Tool, World } from "../vocabulary";
import { among, isOn, last, type Parsed, readOptions, values } from "./options";
import { readData, text } from "./project";

const GLOBAL_VALUED = "cwd A local-config Q global-config S scope t token T team api";
const GLOBAL = `${GLOBAL_VALUED} h help v version d debug color non-interactive`;
const VALUED = `${GLOBAL_VALUED} e env b build-env m meta regions archive n name target F format project timeout id
  error git-branch type visibility value environment limit N next cfg dpl`;
/**
 * The commands besides `deploy` that know `--prod` or `--target`. A longer list would be wrong: to a version that
 * lacks a command, its name is a directory to deploy.
 */
const NOT_DEPLOYING = "build ls list pull metrics connect help";

const REMOVES = "rm remove delete";
/** What takes something away, by the commands that have it. */
const REMOVALS: Readonly<Record<string, string>> = {
  "project projects": `${REMOVES} pause`,
  blob: "del delete-store empty-store",
  cache: "dangerously-delete",
  git: "disconnect",
  [`certs cert dns integration integration-resource ir storage edge-config global-config flags redirects redirect routes
  webhooks webhook deploy-hooks deploy-hook tokens schedules kms vcr connect`]: REMOVES,
};

export const vercel: Tool = {
  names: ["vercel", "vc"],
  patterns: patterns(
    {
      "vercel-deploy-prod": [
        "changing what runs in production",
        "vercel --prod",
        "vc deploy --target production",
        "vercel promote dpl_1",
        "vercel rollback dpl_1",
        "vercel redeploy dpl_1",
        "vercel rolling-release complete",
      ],
      "vercel-env": ["every env command but listing", "vercel env add API_KEY production", "vercel env pull"],
      "vercel-domains": [
        "every domains command but listing and inspecting",
        "vercel domains add acme.test shop",
        "vercel domains rm acme.test",
      ],
    },
    {
      "vercel-remove": [
        "removing a deployment, a project, a store, a record or anything else; pausing a project",
        "vercel rm shop",
        "vercel project remove shop",
        "vercel dns rm rec_1",
      ],
      "vercel-alias": [
        "pointing a domain at a deployment, or removing an alias",
        "vercel alias set dpl_1 acme.test",
        "vercel alias rm acme.test",
      ],
    },
  ),
  read,
};

function read(call: Call, world: World): Reading {
  const line = readOptions(call.args, VALUED);
  if (isOn(line, "h help")) return {};
  const deploy = commandPattern(line) ? undefined : deployPattern(line, call.args);
  const pattern = commandPattern(line) ?? deploy ?? optionalPattern(line);
  if (!pattern) return {};
  const [path = ""] = deploy ? line.words.slice(line.words[0] === "deploy" ? 1 : 0) : [];
  const directory = resolve(call.cwd, last(line, "cwd") ?? "", among(path, "init continue") ? "" : path);
  // These name what they act on, which need not be the linked project.
  if (among(pattern, "vercel-remove vercel-alias")) return { operations: [{ pattern, directory }] };
  const link = readData(join(directory, ".vercel/project.json"), JSON.parse, world);
  const subject = last(line, "project") ?? (call.env.VERCEL_PROJECT_ID || text(link, "projectName"));
  return { operations: [{ pattern, directory, subject }] };
}

function commandPattern({ words: [command, action] }: Parsed): string | undefined {
  const beyond = (harmless: string): boolean => action !== undefined && !among(action, harmless);
  if (command === "env" && beyond("ls list")) return "vercel-env";
  if (among(command, "domains domain") && beyond("ls list inspect check price search")) return "vercel-domains";
  const production =
    command === "redeploy" ||
    (among(command, "promote rollback") && beyond("status")) ||
    (among(command, "rolling-release rr") && beyond("inspect fetch"));
  return production ? "vercel-deploy-prod" : undefined;
}

function optionalPattern({ words: [command, action] }: Parsed): string | undefined {
  // Without a word of its own, `alias` means `alias set`.
  if (among(command, "alias aliases ln")) return among(action, "ls list") ? undefined : "vercel-alias";
  const removes =
    among(command, "rm remove") ||
    Object.entries(REMOVALS).some(([commands, actions]) => among(command, commands) && among(action, actions));
  return removes ? "vercel-remove" : undefined;
}

function deployPattern(line: Parsed, args: readonly string[]): string | undefined {
  // Only global options may stand before a command: `vercel --prod build` deploys the directory named build.
  const head = readOptions(args, GLOBAL_VALUED, 1);
  if (among(head.words[0], NOT_DEPLOYING) && head.options.every(([name]) => among(name, GLOBAL))) return undefined;
  // `--prod=false` counts as `--prod`, and `continue` finishes a deployment whose target was set earlier.
  const production =
    last(line, "prod") !== undefined ||
    values(line, "target").some((target) => target.toLowerCase() === "production") ||
    (line.words.includes("continue") && last(line, "id") !== undefined);
  return production && !isOn(line, "dry") ? "vercel-deploy-prod" : undefined;
}
