/** Vault's table was checked against its help, and Doppler's against its source. 1Password's follows its manual. */
import { resolve } from "node:path";
import { ancestors } from "../../os/directories";
import type { Line, Table } from "../tables/format";
import { localityOfServer, lookUp } from "../tables/sources";
import type { Operation, Target, World } from "../vocabulary";
import { last } from "./options";
import { field, readData, text } from "./project";

function vaultTarget(line: Line, world: World): Target {
  const server = lookUp([{ option: "-address" }, { variable: "VAULT_ADDR" }], line, world) ?? "https://127.0.0.1:8200";
  const namespace = lookUp([{ option: "-ns -namespace" }, { variable: "VAULT_NAMESPACE" }], line, world);
  const host = URL.parse(server)?.hostname;
  // An agent on this machine passes the request on to a server that only its own config names.
  const hasAgent = lookUp(
    [{ option: "-agent-address" }, { variable: "VAULT_AGENT_ADDR VAULT_PROXY_ADDR" }],
    line,
    world,
  );
  if (hasAgent || !host) return { name: null };
  return { name: namespace ? `${host}/${namespace}` : host, ...localityOfServer(server, line, world) };
}

function logsIn({ operands: [path = ""] }: Line): boolean {
  return /^\/?auth\/.+\/login(\/|$)/.test(path);
}

export const vault: Table = {
  names: ["vault"],
  agentOnly: true,
  options: {
    style: "go",
    valued: "-address -agent-address -ns -namespace -mount -format -field -versions -cas -method -path",
    switches: "-f -force -tls-skip-verify -output-curl-string -output-policy",
    help: "-h",
  },
  secrets: [
    {
      settingsAfter: "kv put|patch *, write|patch *",
      after: "operator unseal|rekey|generate-root, token revoke|renew, unwrap",
    },
  ],
  target: vaultTarget,
  unless: "-output-curl-string -output-policy",
  reads: {
    verbs: "read capabilities members key-status health-check verify-sign reload-status",
    writeVerbs: "undelete tune seal unseal",
    deleteVerbs: "revoke disable",
    commands: `login|hcp|server|agent|proxy|print|path-help|monitor|debug|version-history, policy fmt, token renew $,
      operator diagnose|usage, operator raft snapshot save, operator raft autopilot state`,
  },
  patterns: [
    {
      id: "vault-delete",
      summary: "deleting, disabling or revoking anything",
      deletes: true,
      commands: [{ match: "secrets disable, namespace delete", destroys: "deletes every secret under this path" }],
      examples: ["vault kv delete secret/shop"],
    },
    {
      id: "vault-write",
      summary: "any other command that is not a known read",
      writes: true,
      commands: [{ match: "write", except: logsIn }],
      examples: ["vault kv put secret/shop mode=1"],
    },
  ],
  passes: ["vault kv get secret/shop", "vault login", "vault write auth/approle/login role_id=1"],
};

/** `doppler setup` stores each setting in the home, under the directory for which it holds. */
function dopplerSetting(name: "project" | "config", line: Line, world: World): string | undefined {
  const given = last(line, `-${name[0]} --${name}`) ?? line.env[`DOPPLER_${name.toUpperCase()}`];
  if (given) return given;
  const home = last(line, "--config-dir") ?? line.env.DOPPLER_CONFIG_DIR ?? `${line.env.HOME}/.doppler`;
  const scopes = field(readData(resolve(line.cwd, home, ".doppler.yaml"), Bun.YAML.parse, world), "scoped");
  return ancestors(resolve(line.cwd, last(line, "--scope") ?? ""))
    .map((directory) => text(field(scopes, directory), `enclave.${name}`))
    .find(Boolean);
}

function dopplerTarget(line: Line, world: World): Target {
  const [group = "", verb, operand] = line.words;
  const named = verb === "delete" ? operand : undefined;
  if (group === "projects") return { name: named ?? dopplerSetting("project", line, world) ?? null };
  const project = dopplerSetting("project", line, world);
  const config = (/^(configs|environments)$/.test(group) && named) || dopplerSetting("config", line, world);
  return { name: [project, config].filter(Boolean).join("/") || null, implicit: !project || !config };
}

export const doppler: Table = {
  names: ["doppler"],
  agentOnly: true,
  options: {
    valued: "-p --project -c --config -t --token --scope --config-dir --api-host",
    switches: "-y --json --silent --plain --raw --only-names --no-interactive --no-check-version --no-read-env",
    help: "-h",
  },
  secrets: [{ options: "-t", settingsAfter: "secrets set *", after: "configs tokens revoke|delete" }],
  target: dopplerTarget,
  reads: {
    writeVerbs: "lock unlock clone",
    deleteVerbs: "revoke",
    // A group by itself lists what it has.
    commands: `run|login|logout|oidc|setup|configure|flags|me|open|update|activity|analytics|changelog|feedback|completion,
      secrets download|substitute, secrets|projects|configs|environments|settings $, configs tokens $`,
  },
  patterns: [
    {
      id: "doppler-delete",
      summary: "deleting a secret, a config, a project or a token",
      deletes: true,
      commands: [{ match: "projects|environments|configs delete", destroys: "deletes every secret in it" }],
      examples: ["doppler secrets delete API_KEY"],
    },
    {
      id: "doppler-write",
      summary: "any other command that is not a known read",
      writes: true,
      examples: ["doppler secrets set MODE=1"],
    },
  ],
  passes: ["doppler secrets", "doppler run -- npm test", "doppler setup"],
};

function namedVault({ operands: [name] }: Line): Partial<Operation> {
  return name ? { target: { name } } : {};
}

export const onePassword: Table = {
  names: ["op"],
  agentOnly: true,
  options: {
    valued: "--account --config --session --format --encoding --vault --title --category --tags --url --template",
    switches: "--cache --iso-timestamps --archive --reveal --favorite",
    help: "-h",
  },
  secrets: [{ options: "--session", settingsAfter: "item create, item edit *" }],
  target: {
    name: [{ option: "--vault" }],
    details: { account: [{ option: "--account" }, { variable: "OP_ACCOUNT" }] },
  },
  unless: "--dry-run",
  reads: {
    writeVerbs: "share confirm provision reactivate",
    commands: "read|inject|run|signin|signout|account|plugin|update, service-account ratelimit, environment read",
  },
  patterns: [
    {
      id: "op-delete",
      summary: "deleting an item, a vault or anything else",
      deletes: true,
      commands: [
        { match: "vault delete|remove|rm", destroys: "deletes a vault and every item in it", details: namedVault },
      ],
      examples: ["op item delete Stripe"],
    },
    {
      id: "op-write",
      summary: "any other command that is not a known read",
      writes: true,
      examples: ["op item create --category login --title Shop"],
    },
  ],
  passes: ["op read op://shop/db/password", "op run -- npm test", "op item get Stripe"],
};
