import { resolve } from "node:path";
import { attempt } from "../../../os/errors";
import type { Line } from "../../tables/format";
import type { World } from "../../vocabulary";
import { last } from "../options";
import { readPlainText } from "../project";
import { cut } from "../words";
import { asMapping } from "./config";

/** Every value that a request gives to the keys that match. An undefined one cannot be known beforehand. */
export type Parameters = (key: RegExp) => (string | undefined)[];

/** Looks in the query string, the fields and the `--input` body. A file is read only when a key may be in it. */
export function requestParameters(line: Line, query: URLSearchParams, world: World): Parameters {
  function readFile(name: string): string | undefined {
    const path = resolve(line.cwd, name);
    // Reading gh's input here would take it away from gh.
    return name === "-" || /^\/(dev|proc)\//.test(path) ? undefined : readPlainText(path, world);
  }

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
