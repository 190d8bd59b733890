/** The CLIs of DigitalOcean, Hetzner and Vultr, each checked against the commands in its source. */
import { configHome } from "../../os/paths";
import type { Line, Table, TablePattern } from "../tables/format";
import { lookUp } from "../tables/sources";
import type { Reading, World } from "../vocabulary";
import { last, values } from "./options";

const payloads = (): typeof import("../clouds/payloads") => require("../clouds/payloads");

const VOLUME = "deletes a volume and the data on it";
const DATABASE = "deletes a database and its data";

function otherWrites(tool: string, example: string): TablePattern {
  return {
    id: `${tool}-write`,
    summary: "any other command that is not a known read",
    writes: true,
    examples: [example],
  };
}

function doctlContext(line: Line, world: World): string | undefined {
  const homes = [configHome(line.env), "~/Library/Application Support"];
  const named = last(line, "-c --config");
  const files = named ? [named] : homes.map((home) => `${home}/doctl/config.yaml`);
  const stored = files.map((file) => ({ file, key: "context" }));
  const context = lookUp([{ option: "--context" }, { variable: "DIGITALOCEAN_CONTEXT" }, ...stored], line, world);
  return context === "default" ? undefined : context;
}

function readDoctlSsh(line: Line): Reading {
  return { ...payloads().readShellLines(values(line, "--ssh-command"), line), transports: ["ssh-*"] };
}

export const doctl: Table = {
  names: ["doctl"],
  agentOnly: true,
  options: {
    valued: "-c --config --context -t --access-token -u --api-url -o --output --format --type --ssh-command",
    switches: "-v --trace -f --no-header --wait",
    help: "-h",
  },
  secrets: [{ options: "-t --user-data" }],
  target: { name: [doctlContext, { default: "default" }], address: [{ option: "-u --api-url" }] },
  readers: { "compute ssh": readDoctlSsh },
  reads: {
    nouns: "ssh-key",
    verbs: `g actions backups connection engines kernels neighbors snapshots ratelimit options partitions login logout
      docker-config kubernetes-manifest propose summary csv pdf latest result credentials restore-status affected-resources`,
    writeVerbs: "tag untag reassign fork append assign unassign shutdown power-* password-reset",
    deleteVerbs: "undeploy rebuild unset",
    commands: `auth, compute tag list|ls|get, apps|app|a dev, kubernetes|kube|k8s|k cluster|clusters|c kubeconfig|cfg,
      serverless|sls|sandbox|sbx init|install|uninstall|upgrade|connect`,
  },
  patterns: [
    {
      id: "doctl-delete",
      summary: "deleting anything",
      deletes: true,
      commands: [
        "compute droplet|d d, compute tag delete|rm|remove",
        { match: "compute volume delete|d|rm", destroys: VOLUME },
        {
          match: "databases|database|db|dbs|d delete|rm, databases|database|db|dbs|d db delete|rm",
          destroys: DATABASE,
        },
      ],
      examples: ["doctl compute droplet delete web -f"],
    },
    { ...otherWrites("doctl", "doctl apps create-deployment 1a2b"), commands: ["serverless|sls|sandbox|sbx watch"] },
  ],
  passes: ["doctl compute droplet list", "doctl auth init", "doctl kubernetes cluster kubeconfig save shop"],
};

/** A token in the environment wins over the one of the active context. */
function hcloudContext(line: Line, world: World): string | undefined {
  if (line.env.HCLOUD_TOKEN) return undefined;
  const file = last(line, "--config") ?? line.env.HCLOUD_CONFIG ?? "~/.config/hcloud/cli.toml";
  return lookUp([{ variable: "HCLOUD_CONTEXT" }, { file, key: "active_context" }], line, world);
}

function readHcloudSsh(line: Line): Reading {
  const server = line.tokens.filter(({ kind }) => kind === "word")[2];
  const rest = server ? line.args.slice(server.index + 1).filter((arg) => arg !== "--") : [];
  return payloads().readSsh({ ...line, rest });
}

export const hcloud: Table = {
  names: ["hcloud"],
  agentOnly: true,
  options: {
    valued: "--config --context --endpoint --poll-interval --debug-file -o --output",
    valuedIn: { "server ssh": "-u --user -p --port" },
    switches: "--ipv6",
    help: "-h",
  },
  target: {
    name: [{ option: "--context" }, hcloudContext, { default: "default" }],
    address: [{ option: "--endpoint" }, { variable: "HCLOUD_ENDPOINT" }],
  },
  readers: { "server ssh": readHcloudSsh },
  reads: {
    verbAt: 1,
    verbs: "ip metrics folders export-zonefile",
    writeVerbs: "reset reset-password",
    deleteVerbs: "rebuild",
    commands: "context|config|completion|version|help, zone|storage-box rrset|record|snapshot|subaccount list|describe",
  },
  patterns: [
    {
      id: "hcloud-delete",
      summary: "deleting anything, or rebuilding a server",
      deletes: true,
      commands: [
        "zone|storage-box rrset|record|snapshot|subaccount delete|remove-records",
        { match: "volume|volumes|storage-box delete", destroys: VOLUME },
      ],
      examples: ["hcloud server delete web"],
    },
    otherWrites("hcloud", "hcloud server poweroff web"),
  ],
  passes: ["hcloud server list", "hcloud ssh-key list", "hcloud context use shop"],
};

export const vultr: Table = {
  names: ["vultr-cli", "vultr"],
  agentOnly: true,
  options: { valued: "--config -o --output", help: "-h" },
  secrets: [{ options: "--userdata" }],
  target: { name: [{ option: "--config" }, { default: "default" }] },
  reads: {
    nouns: "ssh-key ssh-keys ssh push",
    verbs: "l g availability bandwidth dnssec-info soa-info items tiers usage public",
    writeVerbs: "halt",
    deleteVerbs: "d reinstall",
    commands:
      "account $, plans|plan metal, kubernetes|k config, billing, bare-metal ipv4|ipv6|vnc, container-registry plans|regions",
  },
  patterns: [
    {
      id: "vultr-delete",
      summary: "deleting anything, or reinstalling a server",
      deletes: true,
      commands: [
        { match: "block-storage|bs|object-storage delete|destroy|d", destroys: VOLUME },
        { match: "database delete|destroy|d, database db delete", destroys: DATABASE },
      ],
      examples: ["vultr-cli instance delete 1111-2222"],
    },
    otherWrites("vultr", "vultr-cli instance restart 1111-2222"),
  ],
  passes: ["vultr-cli instance list", "vultr-cli account"],
};
