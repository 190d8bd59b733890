/** Poetry, PDM and Hatch. They also start commands in the project's environment, which tool-managers.ts reads. */
import type { Table, TablePattern } from "../tables/format";
import { pythonPackageIn, secretsInDistributions } from "./python";
import { readToolManager } from "./tool-managers";

function publishing(tool: string, unless?: string): TablePattern {
  return {
    id: `${tool}-publish`,
    summary: "publishing a Python package",
    agentOnly: true,
    commands: [{ match: "publish", unless, harms: secretsInDistributions }],
    examples: [`${tool} publish`],
  };
}

export const poetry: Table = {
  names: ["poetry"],
  options: {
    valued: "-C --directory -P --project",
    valuedIn: { publish: "-r --repository -u --username -p --password --cert --client-cert --dist-dir" },
    switches: "--build --skip-existing -n --no-interaction -v -q",
  },
  secrets: [{ only: "publish", options: "-p" }],
  directory: [{ option: "-P --project" }, { option: "-C --directory" }],
  target: pythonPackageIn([{ option: "-r --repository" }]),
  patterns: [publishing("poetry", "--dry-run")],
  read: readToolManager,
  passes: ["poetry install", "poetry publish --build --dry-run"],
};

export const pdm: Table = {
  names: ["pdm"],
  options: { valued: "-p --project", valuedIn: { publish: "-r --repository -u --username -P --password -d --dest" } },
  secrets: [{ only: "publish", options: "-P" }],
  directory: [{ option: "-p --project" }],
  target: pythonPackageIn([{ option: "-r --repository" }, { variable: "PDM_PUBLISH_REPO" }]),
  patterns: [publishing("pdm")],
  read: readToolManager,
  passes: ["pdm build"],
};

export const hatch: Table = {
  names: ["hatch"],
  options: {
    valued: "-e --env --config --data-dir --cache-dir -p --project",
    valuedIn: { publish: "-r --repo -u --user -a --auth -o --option --ca-cert --client-cert --client-key" },
    switches: "-y --yes -n --no-prompt",
  },
  secrets: [{ only: "publish", options: "-a --auth" }],
  target: pythonPackageIn([{ option: "-r --repo" }, { variable: "HATCH_INDEX_REPO" }]),
  patterns: [publishing("hatch", "--initialize-auth")],
  read: readToolManager,
  passes: ["hatch build"],
};
