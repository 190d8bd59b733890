/** What `gh api` and `glab api` send. Both take the same options. */

import { attempt } from "../../../os/errors";
import { isStandardInput } from "../../../os/paths";
import type { Line } from "../../tables/format";
import { secretsIn, sentInput } from "../../tables/sent";
import type { Call, Operation, World } from "../../vocabulary";
import { among, last } from "../options";
import { readNamedFile } from "../project";
import { cut } from "../words";
import { asMapping } from "./config";

/** Every value that a request gives to the keys that match. An undefined one cannot be known beforehand. */
export type Parameters = (key: RegExp) => (string | undefined)[];

/** The parameters that hold a text for others to read. */
const POSTED = /^(title|body|message|description|query|files|content|.*\[(body|content)])$/;

/** A request that is no read. Without a `host` it goes to the one that the tool is logged in to. */
export interface ApiRequest {
  method: string;
  url: URL;
  host?: string;
  parameters: Parameters;
}

/** Undefined if the call only reads. */
export function requestOf(line: Line, world: World): ApiRequest | "unparsable" | undefined {
  const hasBody = last(line, "-f --raw-field -F --field --form") !== undefined || last(line, "--input");
  const method = (last(line, "-X --method") ?? (hasBody ? "POST" : "GET")).toUpperCase();
  const [endpoint] = line.operands;
  if (endpoint === undefined || method === "" || among(method, "GET HEAD OPTIONS")) return undefined;

  // The base only lets a relative endpoint be parsed.
  const absolute = endpoint.includes("://");
  const url = URL.parse(absolute ? endpoint : `https://base.invalid/${endpoint}`);
  if (!url) return "unparsable";
  const host = absolute ? url.hostname : last(line, "--hostname");
  return { method, url, host, parameters: requestParameters(line, url.searchParams, world) };
}

/** The secrets in the texts that a request posts. A text that is neither on the line nor in a file is piped in. */
export function postedBy(parameters: Parameters, call: Call): Pick<Operation, "harms" | "inspect" | "needsInput"> {
  const posted = parameters(POSTED);
  const harms = secretsIn({ texts: posted.filter((text) => text !== undefined), where: "the request" }, call.cwd);
  const isPiped = posted.includes(undefined) && call.args.some((arg) => isStandardInput(arg.replace(/^.*=@?/s, "")));
  return { ...(harms.length > 0 && { harms }), ...(isPiped && sentInput(call)) };
}

/** Looks in the query string, the fields and the `--input` body. A file is read only when a key may be in it. */
function requestParameters(line: Line, query: URLSearchParams, world: World): Parameters {
  // Standard input is read only once the request is known to be watched.
  const readFile = (name: string): string | undefined => readNamedFile(name, { cwd: line.cwd }, world);

  function fromFields(key: RegExp): (string | undefined)[] {
    return line.options.flatMap(([flag, field]) => {
      const typed = flag === "F" || flag === "field";
      const [name, value = ""] = cut(field, "=");
      if (!(typed || flag === "f" || flag === "raw-field") || !key.test(name.replace(/^\[(\w+)]$/, "$1"))) return [];
      return [typed && value.startsWith("@") ? readFile(value.slice(1)) : value];
    });
  }

  function fromBody(key: RegExp): (string | undefined)[] {
    const input = last(line, "input");
    if (!input) return [];
    const body: unknown = attempt(() => JSON.parse(readFile(input) ?? ""));
    if (body === undefined || Array.isArray(body)) return [undefined];
    return Object.entries(asMapping(body))
      .filter(([name]) => key.test(name))
      .map(([, value]) => (typeof value === "string" ? value : JSON.stringify(value)));
  }

  return (key) => [
    ...[...query].filter(([name]) => key.test(name)).map(([, value]) => value),
    ...fromFields(key),
    ...fromBody(key),
  ];
}

export function mayBeTrue(values: readonly (string | undefined)[]): boolean {
  return values.some((value) => value !== "false");
}
