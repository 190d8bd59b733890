/** Checked against the Azure CLI's own list of commands. scripts/test-clouds repeats that. */
import type { Line, Table } from "../tables/format";
import type { Reading, Target, World } from "../vocabulary";
import { among, last, values } from "./options";

function readRequest(line: Line): Reading {
  const method = last(line, "-m --method --http-method")?.toLowerCase() ?? "get";
  if (among(method, "get head options")) return {};
  return { operations: [{ pattern: method === "delete" ? "az-delete" : "az-write", directory: line.cwd }] };
}

function copiesToThisMachine(line: Line): boolean {
  return !/^https?:/i.test(last(line, "-d --destination") ?? "https:");
}

function readRemoteCommand(line: Line): Reading {
  const { readShellLines } = require("../clouds/payloads") as typeof import("../clouds/payloads");
  return readShellLines(values(line, "--scripts --command --exec-command"), line);
}

function target(line: Line, world: World): Target {
  return (require("../clouds/accounts") as typeof import("../clouds/accounts")).azTarget(line, world);
}

function readSsh(line: Line): Reading {
  return (require("../clouds/payloads") as typeof import("../clouds/payloads")).readSsh(line);
}

export const az: Table = {
  names: ["az"],
  agentOnly: true,
  options: {
    style: "argparse",
    abbreviations: true,
    valued: `--subscription -o --output --query -g --resource-group --resource --ids --scope --account-name --connection-string
      --method --http-method --url --uri --command --exec-command`,
    valuedIn: { rest: "-m", "storage copy": "-d --destination" },
    lists: "--scripts",
    switches: "--only-show-errors",
    help: "-h",
  },
  secrets: [
    { only: "login, ad, acr, sql, mysql, mariadb, postgres, container", options: "-p" },
    { only: "webapp create, functionapp create, logicapp create", options: "-w" },
    { options: "--sas-token --custom-data --shared-key" },
  ],
  target,
  unless: "--dryrun --dry-run --what-if",
  readers: {
    "rest, devops invoke": readRequest,
    "ssh vm|arc, network bastion ssh": readSsh,
    "vm|vmss run-command invoke, aks command invoke, container|containerapp exec": readRemoteCommand,
  },
  reads: {
    verbAt: "last",
    verbs: `query query-* exists *-exists check check-* validate-* download download-* what-if usage peek login logout browse
      url generate-sas test-connectivity test-ip-flow decrypt encrypt`,
    commands: `login, logout, configure, config, init, version, upgrade, find, feedback, survey, interactive, self-test,
      extension, cloud, cache, account set|clear, bicep build*|decompile*|format|generate-params|install|restore,
      bicep uninstall|upgrade, devops configure, repos pr checkout, ssh config|cert, aks install-cli, aks command result,
      network bastion tunnel, webapp create-remote-connection, group|container|ts export, deployment * export,
      network dns|private-dns zone export, policy state summarize, deployment * create -w,
      vm|vmss create --validate`,
  },
  patterns: [
    {
      id: "az-delete",
      summary: "deleting anything",
      deletes: true,
      commands: [
        "storage blob sync, deployment group create --mode=Complete, acr manifest delete",
        { match: "group delete", destroys: "deletes a resource group and everything in it" },
        {
          match: "disk delete, storage account delete, netappfiles volume delete",
          destroys: "deletes a volume or a storage account, with its data",
        },
        {
          match: `sql|mysql|mariadb|postgres db|server|flexible-server|mi|midb delete, mysql|postgres flexible-server db delete,
            cosmosdb delete, cosmosdb * database|container|collection delete`,
          destroys: "deletes a database and its data",
        },
      ],
      examples: ["az group delete -n shop --yes", "az rest --method delete --url /subscriptions/1/resourceGroups/shop"],
    },
    {
      id: "az-write",
      summary: "any other command that is not a known read",
      writes: true,
      commands: [
        // These end in a directory, which may have any name.
        "acr build|run, acr pack build",
        "storage blob sync",
        { match: "storage copy", except: copiesToThisMachine },
      ],
      examples: ["az webapp up -n shop", "az vm deallocate -g shop -n web"],
    },
  ],
  passes: ["az vm list -o table", "az webapp log tail -n shop", "az login", "az account set --subscription shop"],
};
