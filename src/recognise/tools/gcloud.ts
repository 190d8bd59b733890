/** gcloud and gsutil, checked against the Google Cloud CLI's own list of commands. scripts/test-clouds repeats that. */
import { copiesToThisMachine, movesFromThisMachine } from "../clouds/buckets";
import type { Line, Resolved, Table, TablePattern } from "../tables/format";
import { anyIsOn } from "../tables/match";
import type { Reading, Target, World } from "../vocabulary";
import { among, values } from "./options";

const DELETE: TablePattern = { id: "gcloud-delete", summary: "deleting anything", deletes: true, examples: [] };
const WRITE: TablePattern = {
  id: "gcloud-write",
  summary: "any other command that is not a known read",
  writes: true,
  examples: [],
};

function target(line: Line, world: World): Target {
  return (require("../clouds/accounts") as typeof import("../clouds/accounts")).gcloudTarget(line, world);
}

/** `gcloud beta run deploy` is the same command as `gcloud run deploy`. */
function withoutReleaseTrack({ args, tokens }: Line): Resolved {
  const first = tokens.find(({ kind }) => kind === "word");
  return { args: first && among(first.text, "alpha beta preview") ? args.toSpliced(first.index, 1) : args };
}

function readScp(line: Line): Reading {
  const words = line.tokens.filter(({ kind }) => kind === "word");
  const isRemote = (word: string): boolean => /^(?!localhost:)[^/]+:/.test(word);
  const destination = words.findLast(({ text, doubtful }) => isRemote(text) || !doubtful);
  const uploads = isRemote(destination?.text ?? "") && !anyIsOn(line, "--dry-run");
  return { operations: uploads ? [{ pattern: WRITE.id, directory: line.cwd }] : [], transports: ["ssh-*"] };
}

function readSsh(line: Line): Reading {
  return (require("../clouds/payloads") as typeof import("../clouds/payloads")).readSsh(line);
}

function readSql(line: Line): Reading {
  const { readStatements } = require("../clouds/payloads") as typeof import("../clouds/payloads");
  return readStatements(values(line, "--sql"), line);
}

export const gcloud: Table = {
  names: ["gcloud"],
  agentOnly: true,
  resolve: withoutReleaseTrack,
  options: {
    style: "argparse",
    valued: `--project --account --configuration --billing-project --impersonate-service-account --access-token-file
      --flags-file --flatten --format --trace-token --verbosity --zone --region --command --ssh-flag --sql`,
    switches: `-q --log-http --no-log-http --user-output-enabled --no-user-output-enabled -r -R --recursive --recurse
      --async --tunnel-through-iap --delete-unmatched-destination-objects`,
    help: "-h",
  },
  secrets: [{ options: "--key-string --plaintext" }],
  target,
  readers: {
    "compute|cloud-shell|workstations ssh, compute tpus * ssh, app instances ssh": readSsh,
    "compute|cloud-shell scp, compute tpus * scp, app instances scp": readScp,
    "spanner databases execute-sql": readSql,
  },
  reads: {
    verbFrom: 1,
    verbs: `read log tail tail-* stream-logs status diff wait wait-* watch monitor query query-* fetch-* check-* print-*
      analyze-* detect-* validate validate-* lint lint-* explain test-iam-permissions download download-* render browse
      open-console proxy proxy-* start-iap-tunnel start-tcp-tunnel troubleshoot du hash sign-url`,
    deleteVerbs: "undeploy undeploy-* expunge deprovision cleanup",
    // These would be taken for groups.
    writeVerbs: `export-* abandon-* adopt-* alter-* assign-* clone-* configure-* recreate-* register-* suspend-* upsert-*
      dismiss`,
    nouns: `backup-restore deploy-policies dry-run import-jobs machine-learning-run patch-deployments patch-jobs
      resize-requests restore-channels restore-plan-bindings restore-plans ssh-keys`,
    // Most groups are named in the plural.
    groups: `*s *config *-management *-policy *-info *-metadata *-engine *actuation os-* service-* custom-* profiler-*
      dns-* adjuster agent ai generic
      android app artifact-guard attached audit-logs-provider authorization-code azure bare-metal binauthz bitbucketserver
      boundary client-connector cloud-assist cloudrun clusterupgrade composite container context controller data
      dataplane-v2-encryption ddl debug delta-sharing docker etd fleet fleetobservability ftp github hcx hive hmac hub
      iceberg identity-service image-streaming-cache inventory job kaj-enrollment l2-forwarding language macsec manage
      managed mesh migration model-garden networking nsx pipeline policy policycontroller product-search proposal quota
      replication sbom schema secure-access-connect semantics-catalog sha shared-vpc single-tenant-hsm sole-tenancy speech
      ssl storage tcp test threat-prevention tpu-vm transaction translate translation unmanaged uptime url-filtering
      use-case vcenter video vision vmware web workload-identity`,
    commands: `--dry-run, init, info, version, help, topic, cheat-sheet, feedback, survey, auth, config, components, meta,
      emulators, compute config-ssh, artifacts print-settings, secrets versions access, source repos clone,
      sql generate-login-token, kms decrypt|encrypt, pubsub subscriptions pull, dns record-sets export,
      compute backend-services|forwarding-rules|instances|security-policies|url-maps|target-* export,
      network-services|network-security|deploy|dataproc * export, builds triggers export, * * config export,
      functions|ai-platform local, code, run services dev, anthos auth, policy-troubleshoot`,
  },
  patterns: [
    {
      ...DELETE,
      commands: [
        {
          match: "storage rsync --delete-unmatched-destination-objects",
          unless: "--dry-run",
          except: copiesToThisMachine,
        },
        { match: "storage mv", except: movesFromThisMachine },
        { match: "projects delete", destroys: "deletes a project and everything in it" },
        {
          match: "compute disks delete, filestore instances delete, netapp volumes delete",
          destroys: "deletes a volume and the data on it",
        },
        {
          match: `sql|spanner|firestore|bigtable|alloydb instances|databases|tables|clusters delete,
            sql instances restore-backup, sql backups restore`,
          destroys: "deletes or resets a database",
        },
      ],
      examples: ["gcloud compute instances delete trainer", "gcloud storage rm gs://shop-assets/logo.png"],
    },
    {
      ...WRITE,
      commands: [
        { match: "storage cp|mv|rsync", unless: "--dry-run", except: copiesToThisMachine },
        { match: "sql connect", includes: ["db-write"] },
        // The first takes messages off a queue. The second changes the policy also with `--dry-run`.
        "pubsub subscriptions pull --auto-ack, artifacts repositories set-cleanup-policies",
        "compute instances reset, compute reset-windows-password",
      ],
      examples: ["gcloud run deploy shop --source .", "gcloud compute ssh web --command reboot"],
    },
  ],
  passes: [
    "gcloud run services list",
    "gcloud logging read severity=ERROR",
    "gcloud compute ssh web --command uptime",
    "gcloud auth login",
    "gcloud config set project shop",
  ],
};

export const gsutil: Table = {
  names: ["gsutil"],
  agentOnly: true,
  options: {
    valued: "-h -o",
    // These take a value before the command, and none after `rsync`.
    optional: "-u -i",
    valuedIn: { "cp|mv|rsync": "-a -j -L -s -x -y -z" },
    complete: true,
  },
  secrets: [{ settings: "-o" }, { only: "signurl", options: "-p" }],
  target,
  reads: {
    verbAt: 0,
    verbs: "du stat hash signurl config update",
    commands: `acl|autoclass|bucketpolicyonly|cors|defacl|defstorageclass|hmac|iam|label|lifecycle|logging get|list,
      notification|pap|requesterpays|retention|rpo|ubla|versioning|web get|list, kms serviceaccount`,
  },
  patterns: [
    {
      ...DELETE,
      commands: [
        { match: "rsync -d", unless: "-n", except: copiesToThisMachine },
        { match: "mv", except: movesFromThisMachine },
        "notification|hmac delete",
      ],
      examples: ["gsutil -m rm -r gs://shop-assets"],
    },
    {
      ...WRITE,
      commands: [
        { match: "cp|mv", except: copiesToThisMachine },
        { match: "rsync", unless: "-n", except: copiesToThisMachine },
      ],
      examples: ["gsutil cp logo.png gs://shop-assets"],
    },
  ],
  passes: ["gsutil ls gs://shop-assets", "gsutil -m cp -r gs://shop-logs .", "gsutil rsync -rn dist gs://shop-site"],
};
