import { resolve } from "node:path";
import { installShims, linkedTools, toolsToLink } from "../../install/shims";
import { Fault } from "../../os/errors";
import { canonical } from "../../os/quick-files";
import { isTerminal } from "../../os/terminal";
import { loosens } from "../../policy/matching";
import { watchedTools } from "../../policy/patterns";
import { ruleInWords } from "../../policy/wording";
import { tryConfig } from "../../settings/config";
import {
  OFF_FILE,
  type Project,
  projectConfig,
  projectDirectories,
  RULES_FILE,
  readProject,
  trust,
} from "../../settings/projects";
import { settingsFor } from "../../settings/settings";
import { command } from "../command";
import { printLines } from "../output";
import { askPerson, canAskPerson, refuseInsideAgent } from "../person";

function whatItAllows(project: Project): string[] {
  const { rules, watch } = projectConfig(project);
  const lines = [
    ...(project.off ? [`  ${OFF_FILE}: tollgate is off here, so every watched command runs unasked`] : []),
    ...rules.filter(loosens).map((rule) => `  ${RULES_FILE}: ${ruleInWords(rule)}`),
    ...watch.map(({ id, tool, mcp, command, includes }) => {
      const covers = includes?.length ? `, whose approval also covers ${includes.join(", ")}` : "";
      return `  ${RULES_FILE}: watch \`${[tool, ...(mcp ? [mcp] : command)].join(" ")}\` as ${id}${covers}`;
    }),
  ];
  return lines.length > 0
    ? [`If you trust ${project.directory}, this takes effect:`, ...lines]
    : [`The rules in ${project.directory} only ask or refuse, so they allow nothing new.`];
}

async function askForYes(context: readonly string[]): Promise<void> {
  if (!canAskPerson() || !isTerminal(0)) {
    printLines(context);
    throw new Fault("nothing was trusted, because a person has to type yes", "Run `tollgate trust` in a terminal.");
  }
  const parse = (line: string): boolean => line.trim().toLowerCase() === "yes";
  if (!(await askPerson({ context, question: "Type yes to trust this:", parse })))
    throw new Fault("nothing was trusted");
}

export default command({
  description: `Let a project's ${RULES_FILE} and ${OFF_FILE} take effect`,
  examples: ["tollgate trust"],
  args: { directory: { type: "positional", required: false, description: "Default: the working directory" } },
  async run({ directory = "." }) {
    refuseInsideAgent("trust");
    const start = canonical(resolve(directory));
    const projects = projectDirectories(start).map(readProject);
    if (projects.length === 0) throw new Fault(`there is no ${OFF_FILE} or ${RULES_FILE} in or above ${start}`);
    const untrusted = projects.filter((project) => !project.trusted);
    if (untrusted.length > 0) await askForYes(untrusted.flatMap(whatItAllows));
    untrusted.forEach(trust);
    printLines(projects.map((project) => `Trusted: ${project.directory}`));
    const linked = linkedTools();
    const missing = toolsToLink(watchedTools(settingsFor(start, tryConfig()))).filter((tool) => !linked.includes(tool));
    if (linked.length === 0 || missing.length === 0) return;
    installShims(missing);
    printLines([`Added shims for ${missing.join(", ")}. In a shell that is open, run \`hash -r\`.`]);
  },
});
