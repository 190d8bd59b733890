import type { Code, Line, Source } from "../tables/format";
import { secretsIn } from "../tables/sent";
import { lookUp } from "../tables/sources";
import { packageTarget } from "../targets/package";
import type { Harm, Target } from "../vocabulary";
import { last } from "./options";

/** The target of a tool that publishes the project to the index which these sources name, or else to PyPI. */
export function pythonPackageIn(index: readonly Source[]): Code<Target> {
  return (line, world) => {
    const inFileName = line.words.map((word) => /([\w.]+)-\d[^/]*\.(whl|tar\.gz)$/.exec(word)?.[1]).find(Boolean);
    const inProject = ["project.name", "tool.poetry.name"].map((key) => ({ file: "pyproject.toml", key }));
    const name = inFileName ?? lookUp(inProject, line, world);
    return packageTarget(lookUp(index, line, world) ?? "pypi", name);
  };
}

/** Searches the files and directories that a publish names, or else the directory of built packages. */
export function secretsInDistributions(line: Line): Harm[] {
  const paths = line.operands.length > 0 ? line.operands : [last(line, "--dist-dir --dest") ?? "dist"];
  return secretsIn({ files: paths.flatMap((path) => [path, `${path}/*`]) }, line.cwd);
}
