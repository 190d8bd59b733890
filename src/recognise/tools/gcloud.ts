/** gcloud and gsutil, checked against the Google Cloud CLI's own list of commands. scripts/test-clouds repeats that. */
import { copiesToThisMachine, movesFromThisMachine } from "../clouds/buckets";
import type { Line, Resolved, Table, TablePattern } from "../tables/format";
import { anyIsOn } from "../tables/match";
import type { Reading, Target, World } from "../vocabulary";
import { among, last, values } from "./options";

const payloads = (): typeof import("../clouds/payloads") => require("../clouds/payloads");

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

/** What follows `--` goes to ssh: its own options, and then maybe a command. */
function readSsh(line: Line): Reading {
  const { readLine } = require("../tables/line") as typeof import("../tables/line");
  const { ssh } = require("./ssh") as typeof import("./ssh");
  const inner = readLine(
    { ...line, args: ["host", ...values(line, "--ssh-flag").flatMap((flag) => flag.split(" ")), ...line.rest] },
    ssh.options,
  );
  const command = [...values(line, "--command"), ...inner.words.slice(1)].join(" ");
  const runsNothing = anyIsOn(line, "--dry-run") || (!command && last(inner, "-N -W") !== undefined);
  return { ...(runsNothing ? {} : payloads().readShellLines(command ? [command] : [], line)), transports: ["ssh-*"] };
}

function readScp(line: Line): Reading {
  const words = line.tokens.filter(({ kind }) => kind === "word");
  const isRemote = (word: string): boolean => /^(?!localhost:)[^/]+:/.test(word);
  const destination = words.findLast(({ text, doubtful }) => isRemote(text) || !doubtful);
  const uploads = isRemote(destination?.text ?? "") && !anyIsOn(line, "--dry-run");
  return { operations: uploads ? [{ pattern: WRITE.id, directory: line.cwd }] : [], transports: ["ssh-*"] };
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
    "spanner databases execute-sql": (line) => payloads().readStatements(values(line, "--sql"), line),
  },
  reads: {
    verbFrom: 1,
    verbs: `read query query-* fetch-* check-* print-* analyze-* detect-* validate-* test-iam-permissions download
      download-* wait-* browse proxy du hash sign-url troubleshoot start-iap-tunnel start-tcp-tunnel`,
    deleteVerbs: "undeploy expunge deprovision cleanup",
    // Without these, a resource that is called `search-db` or `events` would be taken for the verb.
    writeVerbs: `abandon abort accept ack acknowledge activate archive authorize clone complete configure connect demote
      deny deprecate diagnose drain enroll export failover hibernate instantiate invalidate link load lock predict
      recover redeploy reencrypt refresh register reimage reject release relocate renew repair rerun retry revert seek
      snapshot subscribe switchover test undelete unenroll unlink unlock unpause verify acquire-* advance-* detach-*
      export-* force-* generate-* invalidate-* mark-* perform-* recreate-* reschedule-* simulate-* *-and-*`,
    nouns: `backup-restore deploy-policies dry-run import-jobs machine-learning-run patch-deployments patch-jobs
      resize-requests restore-channels restore-plan-bindings restore-plans ssh-keys`,
    commands: `--dry-run, init, info, version, help, topic, cheat-sheet, feedback, survey, auth, config, components, meta,
      emulators, compute config-ssh, artifacts print-settings, secrets versions access, source repos clone,
      sql generate-login-token, kms decrypt|encrypt, pubsub subscriptions pull, dns record-sets export,
      compute backend-services|forwarding-rules|instances|security-policies|url-maps|target-* export,
      network-services|network-security|deploy|dataproc * export, builds triggers export, functions local`,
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
    valued: "-h -o -u -i",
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
