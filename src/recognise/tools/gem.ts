import type { Line, Table } from "../tables/format";
import { packageTarget } from "../targets/package";
import type { Target } from "../vocabulary";
import { last } from "./options";

function target(line: Line): Target {
  const name = line.words[1]?.replace(/^.*\/|-\d[^/]*\.gem$/g, "");
  return packageTarget(last(line, "--host") ?? line.env.RUBYGEMS_HOST ?? "rubygems", name);
}

export const gem: Table = {
  names: ["gem"],
  optional: true,
  options: { valued: "--host -k --key --otp -v --version --platform" },
  target,
  // gem takes any unambiguous start of a command's name.
  patterns: [
    {
      id: "gem-push",
      summary: "publishing a gem",
      commands: [{ match: "push|pus|pu", sends: { filesFrom: 0 } }],
      examples: ["gem push shop-1.2.0.gem"],
    },
    { id: "gem-yank", summary: "withdrawing a gem", commands: ["yank|yan|ya|y"], examples: ["gem yank shop -v 1.2.0"] },
  ],
  passes: ["gem build shop.gemspec", "gem install push"],
};
