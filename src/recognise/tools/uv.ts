import type { Table } from "../tables/format";
import { pythonPackageIn, secretsInDistributions } from "./python";
import { readToolManager } from "./tool-managers";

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
      commands: [{ match: "publish", unless: "--dry-run", harms: secretsInDistributions }],
      examples: ["uv publish", "uv --directory lib publish"],
    },
  ],
  read: readToolManager,
  passes: ["uv publish --dry-run", "uv run publish"],
};
