/** Terraform and OpenTofu have the same commands. */
import { resolve } from "node:path";
import { withTilde } from "../../os/paths";
import { sha256 } from "../../os/text";
import type { Code, Line, Table } from "../tables/format";
import type { Harm, Operation, Target, World } from "../vocabulary";
import { last } from "./options";
import { readData, readPlainText } from "./project";
import { splitWords } from "./words";

/** The directory, with the workspace unless that is the default one. */
function target({ cwd, env }: Line, world: World): Target {
  const selected = readPlainText(resolve(cwd, env.TF_DATA_DIR || ".terraform", "environment"), world);
  const workspace = env.TF_WORKSPACE || selected?.trim() || "default";
  return { name: withTilde(cwd) + (workspace === "default" ? "" : `:${workspace}`) };
}

/** Variables can add options to a command. */
function hasSwitch(line: Line, name: string): boolean {
  const added = splitWords(`${line.env.TF_CLI_ARGS ?? ""} ${line.env.TF_CLI_ARGS_apply ?? ""}`) ?? [];
  const typed = last(line, name);
  if (typed !== undefined) return !/^(0|f|false)$/i.test(typed);
  return added.some((word) => new RegExp(`^-?${name}(=(1|t|true))?$`, "i").test(word));
}

function savedPlan({ tokens }: Line): string | undefined {
  const words = tokens.filter(({ kind, doubtful }) => kind === "word" && !doubtful).map(({ text }) => text);
  return words[words.indexOf("apply") + 1];
}

/** An approval holds for the plan that was shown, and not for another one in the same file. */
function previewOfPlan(line: Line, world: World): Partial<Operation> {
  const file = savedPlan(line);
  const content = file && readData(resolve(line.cwd, file), sha256, world);
  if (!file || !content)
    return { describe: () => ({ lines: ["No saved plan was seen, so the changes are not known."] }) };
  return {
    ...(typeof content === "string" && { covers: content }),
    inspect: () => (require("./terraform-plan") as typeof import("./terraform-plan")).inspectPlan(file, line),
  };
}

function unreviewedChanges(line: Line): Harm[] {
  if (savedPlan(line) || !hasSwitch(line, "-auto-approve")) return [];
  if (hasSwitch(line, "-refresh-only") || hasSwitch(line, "-destroy")) return [];
  return [{ kind: "destroys", text: "applies a plan that nobody has seen, which may delete or replace resources" }];
}

export function tableOf(tool: string, detailsOfApply: Code<Partial<Operation>> = previewOfPlan): Table {
  const destroys = "destroys the resources that this configuration manages";
  return {
    names: [tool],
    optional: true,
    options: {
      style: "go",
      valued: `-chdir -var -var-file -target -exclude -replace -state -state-out -backup -lock-timeout -parallelism -out
        -backend-config`,
      switches: "-auto-approve -destroy -refresh-only -refresh -input -lock -no-color -compact-warnings -json -concise",
    },
    directory: [{ option: "-chdir" }],
    target,
    patterns: [
      {
        id: `${tool}-destroy`,
        summary: "destroying infrastructure",
        commands: [
          { match: "destroy", destroys },
          { match: "apply", destroys, except: (line) => !hasSwitch(line, "-destroy") },
        ],
        examples: [`${tool} destroy`, `${tool} apply -destroy`],
      },
      {
        id: `${tool}-apply`,
        summary: "applying a plan",
        commands: [{ match: "apply", harms: unreviewedChanges, details: detailsOfApply }],
        examples: [`${tool} apply`, `${tool} -chdir=prod apply`],
      },
      {
        id: `${tool}-state-delete`,
        summary: "removing a resource from the state, or deleting a workspace",
        agentOnly: true,
        commands: [{ match: "state rm|remove, workspace|env delete", unless: "-dry-run" }],
        examples: [`${tool} state rm aws_db_instance.main`, `${tool} workspace delete staging`],
      },
      {
        id: `${tool}-state-write`,
        summary: "any other change to the state",
        agentOnly: true,
        commands: [
          { match: "state mv|move|push|replace-provider", unless: "-dry-run" },
          "import, taint, untaint, refresh, force-unlock, init -migrate-state|-force-copy",
        ],
        examples: [`${tool} import aws_s3_bucket.assets shop-assets`, `${tool} force-unlock 1`],
      },
    ],
    passes: [`${tool} plan -destroy`, `${tool} apply -help`, `${tool} state list`],
  };
}

export const terraform: Table = tableOf("terraform");
export const tofu: Table = tableOf("tofu");
