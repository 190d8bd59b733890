import type { Table } from "../tables/format";
import { pythonPackageIn } from "./python";

export const twine: Table = {
  names: ["twine"],
  optional: true,
  options: { valued: "-r --repository --repository-url -u --username -p --password", abbreviations: true },
  secrets: [{ options: "-p --password" }],
  target: pythonPackageIn([
    { option: "--repository-url" },
    { variable: "TWINE_REPOSITORY_URL" },
    { option: "-r --repository" },
    { variable: "TWINE_REPOSITORY" },
  ]),
  patterns: [
    {
      id: "twine-upload",
      summary: "publishing a Python package",
      commands: [{ match: "upload", sends: { filesFrom: 0 } }],
      examples: ["twine upload dist/shop-1.2.0.tar.gz"],
    },
  ],
  passes: ["twine check dist/shop.whl"],
};
