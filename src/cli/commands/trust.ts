import { resolve } from "node:path";
import { Fault } from "../../os/errors";
import { canonical } from "../../os/quick-files";
import { isTerminal } from "../../os/terminal";
import { describeRule, loosens } from "../../policy/rules";
import { loadConfig } from "../../settings/config";
import {
  OFF_FILE,
  type Project,
  projectDirectories,
  projectRules,
  RULES_FILE,
  readProject,
  trust,
} from "../../settings/projects";
import { command } from "../command";
import { printLines } from "../output";
import { askPerson, canAskPerson, refuseInsideAgent } from "../person";

function whatItAllows(project: Project): string[] {
  const rules = projectRules(project, loadConfig().watch).filter(loosens);
  const lines = [
    ...(project.off ? [`  ${OFF_FILE}: the gate is off here, so every watched command runs unasked`] : []),
    ...rules.map((rule) => `  ${RULES_FILE}: ${describeRule(rule)}`),
  ];
  return [`${project.directory} would allow:`, ...(lines.length > 0 ? lines : ["  nothing: its rules only tighten"])];
}

async function askForYes(context: readonly string[]): Promise<void> {
  if (!canAskPerson() || !isTerminal(0)) {
    printLines(context);
    throw new Fault("nothing was trusted: a person must type yes in a terminal, so run `tollgate trust` in one");
  }
  const parse = (line: string): boolean => line.trim().toLowerCase() === "yes";
  if (!(await askPerson({ context, question: "Type yes to trust this:", parse })))
    throw new Fault("nothing was trusted");
}

export default command({
  description: `Let a project's ${OFF_FILE} and ${RULES_FILE} loosen the gate`,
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
  },
});
