/** Written from Pulumi's documentation, and from its source for the file that holds the selected stack. */
import { join } from "node:path";
import { ancestors } from "../../os/directories";
import { withTilde } from "../../os/paths";
import type { Line, Table } from "../tables/format";
import type { Target, World } from "../vocabulary";
import { last } from "./options";
import { parseJson, readData, text } from "./project";

/** `pulumi stack select` stores its choice in the home, under the project's name and a hash of its file's path. */
function selectedStack(projectFile: string, { env }: Line, world: World): string | undefined {
  const project = text(readData(projectFile, Bun.YAML.parse, world), "name");
  const file = `${project}-${Bun.SHA1.hash(projectFile, "hex")}-workspace.json`;
  return text(readData(join(env.PULUMI_HOME || `${env.HOME}/.pulumi`, "workspaces", file), parseJson, world), "stack");
}

function target(line: Line, world: World): Target {
  const projectFile = ancestors(line.cwd)
    .flatMap((directory) => ["Pulumi.yaml", "Pulumi.yml"].map((name) => join(directory, name)))
    .find((path) => readData(path, String, world) !== undefined);
  const [group, verb, operand] = line.words;
  const stack =
    (group === "stack" && /^(rm|remove|init)$/.test(verb ?? "") && operand) ||
    last(line, "-s --stack") ||
    line.env.PULUMI_STACK ||
    (projectFile && selectedStack(projectFile, line, world));
  const directory = withTilde(projectFile ? join(projectFile, "..") : line.cwd);
  // A stack's full name starts with its organisation and project.
  return stack ? { name: `${directory}:${stack.replace(/^.*\//, "")}` } : { name: directory, implicit: true };
}

export const pulumi: Table = {
  names: ["pulumi"],
  agentOnly: true,
  options: {
    valued: "-C --cwd -s --stack -c --config --config-file -m --message -t --target -v --color --tracing --profiling",
    switches: "-y -f -r --skip-preview --refresh --diff --non-interactive --preview-only --remove --secret --json -j",
    help: "-h",
  },
  secrets: [{ after: "config set *, env set * *" }],
  directory: [{ option: "-C --cwd" }],
  target,
  unless: "--preview-only",
  reads: {
    writeVerbs: "watch up refresh init protect unprotect",
    commands: `preview|pre, login, logout, about, console, new, install, convert, config, plugin, schema, gen-completion,
      stack $, stack output|export|graph|select|unselect, package add|gen-sdk, policy new|validate-config,
      env open|run, org set-default`,
  },
  patterns: [
    {
      id: "pulumi-delete",
      summary: "destroying a stack, or removing it or a resource from the state",
      deletes: true,
      commands: [{ match: "destroy|down|dn", destroys: "destroys the resources of this stack" }],
      examples: ["pulumi destroy --yes", "pulumi stack rm staging"],
    },
    {
      id: "pulumi-write",
      summary: "updating a stack, and any other change",
      writes: true,
      examples: ["pulumi up --yes", "pulumi refresh"],
    },
  ],
  passes: ["pulumi preview", "pulumi stack output url", "pulumi config set size 2", "pulumi destroy --preview-only"],
};
