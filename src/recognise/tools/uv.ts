import type { Table } from "../tables/format";
import { pythonPackageIn } from "./python";

export const uv: Table = {
  names: ["uv"],
  optional: true,
  options: { valued: "--directory --project --index --publish-url -u --username -p --password -t --token" },
  secrets: [{ only: "publish", options: "-p -t" }],
  directory: [{ option: "--directory" }],
  target: pythonPackageIn([{ option: "--publish-url --index" }, { variable: "UV_PUBLISH_URL UV_PUBLISH_INDEX" }]),
  patterns: [
    {
      id: "uv-publish",
      summary: "publishing a Python package",
      commands: [{ match: "publish", unless: "--dry-run" }],
      examples: ["uv publish", "uv --directory lib publish"],
    },
  ],
  passes: ["uv publish --dry-run", "uv run publish"],
};
