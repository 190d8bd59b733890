/** Terragrunt runs the commands of Terraform or OpenTofu. Checked against Terragrunt 1.0, with its older spellings. */
import type { Line, Resolved, Table } from "../tables/format";
import { anyIsOn, mayBe } from "../tables/match";
import type { Reading } from "../vocabulary";
import { among } from "./options";
import { tableOf } from "./terraform";

const RUNNERS = "run run-all stack graph";
const WRITES = `apply $, destroy, import, taint, untaint, refresh, force-unlock, workspace delete,
  state rm|mv|push|replace-provider, init -migrate-state|-force-copy`;

/** A saved plan is looked at by the Terraform that applies it, which asks again only if the plan destroys something. */
const base = tableOf("terragrunt", () => ({ includes: ["terraform-apply", "tofu-apply"] }));

/** Gives the command as Terraform gets it. Across several units, Terragrunt approves every apply by itself. */
function asTerraform(line: Line): Resolved {
  const words = line.tokens.filter(({ kind }) => kind === "word");
  const command = words.find(({ text, doubtful }) => !doubtful && !among(text, RUNNERS));
  const runners = words.filter(({ text, index }) => among(text, RUNNERS) && index < (command?.index ?? Infinity));
  const args = line.args
    .filter((arg, index) => arg !== "--" && !runners.some((runner) => runner.index === index))
    .map((arg) => arg.replace(/^(apply|destroy)-all$/, "$1"));
  const isForMany =
    anyIsOn(line, "-all -a -graph") || runners.some(({ text }) => text !== "run") || line.args.includes("apply-all");
  return { args: isForMany ? [...args, "-auto-approve"] : args };
}

/** The Terraform that it starts does what was asked about here. */
function carriedByTerraform(line: Line): Reading {
  return mayBe(line, WRITES) ? { transports: ["terraform-*", "tofu-*"] } : {};
}

const OWN_COMMANDS: Readonly<Record<string, string>> = {
  "terragrunt-state-delete": "backend delete",
  "terragrunt-state-write": "backend bootstrap|migrate",
};

export const terragrunt: Table = {
  ...base,
  agentOnly: true,
  resolve: asTerraform,
  options: {
    style: "go",
    valued: `${base.options?.valued} -working-dir -terragrunt-working-dir -config -terragrunt-config -log-level -tf-path
      -filter -queue-include-dir -queue-exclude-dir`,
    switches: `${base.options?.switches} -all -a -graph -non-interactive -terragrunt-non-interactive`,
  },
  directory: [
    { option: "-working-dir -terragrunt-working-dir" },
    { variable: "TG_WORKING_DIR TERRAGRUNT_WORKING_DIR" },
  ],
  read: carriedByTerraform,
  patterns: base.patterns.map(({ commands = [], examples, ...pattern }) => ({
    ...pattern,
    commands: commands.concat(OWN_COMMANDS[pattern.id] ?? []),
    examples: examples.map((example) => example.replace("-chdir=prod", "run --all")),
  })),
  passes: ["terragrunt run --all plan", "terragrunt hcl fmt", "terragrunt output"],
};
