/** Checked against supabase 3, with the older spellings that are still in use. */
import { join } from "node:path";
import { ancestors } from "../../os/directories";
import type { Line, Table } from "../tables/format";
import { lookUp } from "../tables/sources";
import { localityOf } from "../targets/local";
import type { Target, World } from "../vocabulary";
import { last } from "./options";
import { readPlainText } from "./project";

/** A database is the local one unless one of these names another. */
const REMOTE = "--linked|--remote|--db-url|--project-ref";

function linkedProject({ cwd }: Line, world: World): string | undefined {
  const refs = ancestors(cwd).map((place) => readPlainText(join(place, "supabase/.temp/project-ref"), world));
  return refs.find((ref) => ref !== undefined)?.trim();
}

function target(line: Line, world: World): Target {
  const address = last(line, "--db-url");
  if (address === undefined) {
    const name = lookUp([{ option: "--project-ref" }, { variable: "SUPABASE_PROJECT_ID" }, linkedProject], line, world);
    return { name: name ?? null };
  }
  // A slash in a password ends the host early, so a part of that password would be taken for the name.
  const url = URL.parse(address.replace(/\/\/.*@/s, "//"));
  if (!url?.hostname || url.searchParams.has("host")) return { name: null };
  const server = { host: url.hostname, port: Number(url.port) || undefined, defaultPort: 5432 };
  return { name: url.hostname + url.pathname, ...localityOf(server, line.cwd, world) };
}

export const supabase: Table = {
  names: ["supabase"],
  optional: true,
  options: {
    valued: "--project-ref --db-url --workdir -p --password",
    switches: "--linked --yes --debug --include-all --include-seed --include-roles --remote",
  },
  secrets: [{ options: "-p", settingsAfter: "secrets set" }],
  directory: [{ option: "--workdir" }, { variable: "SUPABASE_WORKDIR" }],
  target,
  patterns: [
    {
      id: "supabase-deploy",
      summary: "deploying functions",
      commands: ["functions deploy"],
      examples: ["supabase functions deploy"],
    },
    {
      id: "supabase-delete",
      summary: "deleting a project, a branch or a function; resetting a remote database",
      commands: [
        `projects|functions|branches|domains|vanity-subdomains delete, migration|migrations down ${REMOTE}`,
        { match: `db reset ${REMOTE}`, destroys: "resets a database" },
      ],
      examples: ["supabase db reset --linked", "supabase projects delete shop"],
    },
    {
      id: "supabase-data",
      summary: "SQL, migrations and other writes on a remote project",
      commands: [
        // Before version 3, these went to the linked project unless told otherwise.
        { match: "db push, migration|migrations repair, storage rm|mv|cp", unless: "--dry-run --local" },
        { match: `db query ${REMOTE}`, unless: "--read-only" },
        `migration|migrations up|squash ${REMOTE}, seed buckets ${REMOTE}, backups restore`,
      ],
      examples: ["supabase db push", "supabase db query --remote -f fix.sql"],
    },
    {
      id: "supabase-config",
      summary: "changing secrets or settings",
      commands: [
        `secrets set|unset, config push, postgres-config|network-restrictions|ssl-enforcement update,
        postgres-config delete, sso add|update|remove, domains create|activate, vanity-subdomains activate,
        encryption update-root-key`,
      ],
      examples: ["supabase secrets set API_KEY=1", "supabase config push"],
    },
  ],
  passes: ["supabase db reset", "supabase db push --linked --dry-run", "supabase db diff --linked"],
};
