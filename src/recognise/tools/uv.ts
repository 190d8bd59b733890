import type { Line, Table } from "../tables/format";
import type { Harm } from "../vocabulary";
import { pythonPackageIn } from "./python";
import { readToolManager } from "./tool-managers";

function sentSecrets(line: Line): Harm[] {
  const { secretsInFiles } = require("../leaks") as typeof import("../leaks");
  const files = line.operands.length > 0 ? line.operands : ["dist/*"];
  return secretsInFiles(files, line.cwd);
}

export const uv: Table = {
  names: ["uv"],
  options: { valued: "--directory --project --index --publish-url -u --username -p --password -t --token" },
  secrets: [{ only: "publish", options: "-p -t" }],
  directory: [{ option: "--directory" }],
  target: pythonPackageIn([{ option: "--publish-url --index" }, { variable: "UV_PUBLISH_URL UV_PUBLISH_INDEX" }]),
  patterns: [
    {
      id: "uv-publish",
      summary: "publishing a Python package",
      optional: true,
      commands: [{ match: "publish", unless: "--dry-run", harms: sentSecrets }],
      examples: ["uv publish", "uv --directory lib publish"],
    },
  ],
  read: readToolManager,
  passes: ["uv publish --dry-run", "uv run publish"],
};
