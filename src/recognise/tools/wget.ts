/** Checked against GNU Wget 1.21. */
import { httpPatterns, readRequests } from "../http/request";
import type { Line, Table } from "../tables/format";
import type { Reading, World } from "../vocabulary";
import { last, values } from "./options";
import { cut } from "./words";

const LOGINS = "--user --password --http-user --http-password --load-cookies --certificate";

function readWget(typed: Line, world: World): Reading {
  // `-e post_data=x` is another way to write `--post-data=x`.
  const executed = values(typed, "-e --execute").map((command): [string, string] => {
    const [name, value = ""] = cut(command, "=");
    return [name.trim().toLowerCase().replaceAll("_", "-"), value.trim()];
  });
  const line = { ...typed, options: [...executed, ...typed.options] };
  const request = {
    method: last(line, "--method") ?? (last(line, "--post-data --post-file") === undefined ? "GET" : "POST"),
    headers: values(line, "--header"),
    data: values(line, "--post-data --body-data"),
    files: values(line, "--post-file --body-file"),
    logsIn: last(line, LOGINS) !== undefined,
    usesNetrc: true,
  };
  // The addresses in a file are not read, so they have no known target.
  const urls = [...line.words, ...values(line, "-i --input-file").map(() => "")];
  return readRequests(
    urls.map((url) => ({ ...request, url })),
    line,
    world,
  );
}

export const wget: Table = {
  names: ["wget"],
  agentOnly: true,
  options: {
    valued: `${LOGINS} --method --header --post-data --post-file --body-data --body-file -e --execute -i --input-file
      -O --output-document -o --output-file -a --append-output -P --directory-prefix -B --base --config -t --tries
      -T --timeout --connect-timeout --read-timeout --dns-timeout -w --wait --waitretry -Q --quota --limit-rate --progress
      -U --user-agent --referer --save-cookies --proxy-user --proxy-password --ca-certificate --private-key -l --level
      -A --accept -R --reject -D --domains -I --include-directories -X --exclude-directories --cut-dirs -n`,
    complete: true,
    abbreviations: true,
    help: "-h -V --version",
  },
  read: readWget,
  patterns: httpPatterns(
    "wget --method=DELETE https://api.acme.test/volumes/7",
    "wget --post-file dump.sql https://api.acme.test/upload",
  ),
  passes: ["wget -qO- https://api.acme.test/data.csv"],
};
