import type { Code, Source } from "../tables/format";
import { lookUp } from "../tables/sources";
import { packageTarget } from "../targets/package";
import type { Target } from "../vocabulary";

/** The target of a tool that publishes the project to the index which these sources name, or else to PyPI. */
export function pythonPackageIn(index: readonly Source[]): Code<Target> {
  return (line, world) => {
    const inFileName = line.words.map((word) => /([\w.]+)-\d[^/]*\.(whl|tar\.gz)$/.exec(word)?.[1]).find(Boolean);
    const inProject = ["project.name", "tool.poetry.name"].map((key) => ({ file: "pyproject.toml", key }));
    const name = inFileName ?? lookUp(inProject, line, world);
    return packageTarget(lookUp(index, line, world) ?? "pypi", name);
  };
}
