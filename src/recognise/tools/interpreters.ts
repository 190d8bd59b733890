/** `python manage.py migrate`, `python -m alembic` and `php artisan` start a tool that meets no shim. This finds it. */
import { programName } from "../../os/paths";
import type { Table } from "../tables/format";
import type { Call } from "../vocabulary";
import { among } from "./options";

/** The scripts and modules that are tools. A project's own `deploy.py` or `git` module is none. */
const TOOLS = "manage.py django-admin alembic twine poetry pdm hatch uv artisan rails rake";
const OTHER_NAMES: Readonly<Record<string, string>> = {
  django: "django-admin",
  "django-admin.py": "django-admin",
  manage: "manage.py",
  "alembic.config": "alembic",
};

/** For each interpreter, the options that take the next word, and those after which no script follows. */
const OPTIONS: Readonly<Record<string, { valued: string; code: string }>> = {
  python: { valued: "-W -X --check-hash-based-pycs", code: "-c" },
  php: { valued: "-c -d -z --define --php-ini", code: "-r -l" },
  ruby: { valued: "-I -r -E", code: "-e -c" },
};

/** Undefined if the program is no interpreter, or runs something else. */
export function interpretedTool({ tool, args, cwd, env }: Call): Call | undefined {
  const interpreter = tool.replace(/[\d.]+$/, "");
  const options = Object.hasOwn(OPTIONS, interpreter) ? OPTIONS[interpreter] : undefined;
  if (!options) return undefined;
  const at = args.findIndex((word, index) => /^-m.|^[^-]/.test(word) && !among(args[index - 1], options.valued));
  if (at < 0 || args.slice(0, at).some((word) => among(word, options.code))) return undefined;
  const script = args[at]?.replace(/^-m/, "") ?? "";
  const file = programName(script);
  const name = (Object.hasOwn(OTHER_NAMES, file) && OTHER_NAMES[file]) || file;
  if (!among(name, TOOLS)) return undefined;
  const { dirname, resolve } = require("node:path") as typeof import("node:path");
  // These two lie at the top of their project, beside its `.env`.
  const directory = among(name, "manage.py artisan") ? resolve(cwd, dirname(script)) : cwd;
  return { tool: name, args: args.slice(at + 1), cwd: directory, env };
}

/** Each name also stands for itself with a version after it, such as `python3.13`. */
export const interpreters: Table = {
  names: ["python", "php", "ruby"],
  withoutShim: true,
  patterns: [],
  read(line) {
    const call = interpretedTool(line);
    return call ? { calls: [call] } : {};
  },
};
