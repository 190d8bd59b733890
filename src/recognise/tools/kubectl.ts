import type { Line, Table } from "../tables/format";
import type { Operation, Reading, Target, World } from "../vocabulary";
import { clusterTarget } from "./kubernetes";
import { isOn, last } from "./options";

function target(line: Line, world: World): Target {
  const choices = {
    kubeconfig: last(line, "--kubeconfig"),
    context: last(line, "--context"),
    cluster: last(line, "--cluster"),
    server: last(line, "-s --server"),
    namespace: last(line, "-n --namespace"),
  };
  const found = clusterTarget(choices, line, world);
  return isOn(line, "-A --all-namespaces") ? { ...found, details: "all namespaces" } : found;
}

/** A read needs no manifests, so only a write loads the code for them. */
function changes(line: Line, world: World): Partial<Operation> {
  const { changesOf } = require("./kubectl-changes") as typeof import("./kubectl-changes");
  return changesOf(line, target(line, world), world);
}

/** The command with the objects that it names. A setting or an unknown option's value may be a secret. */
function action({ tokens }: Line): string {
  const words = tokens.filter(
    ({ kind, text, doubtful, late }) => kind === "word" && !doubtful && !late && !text.includes("="),
  );
  return words.map(({ text }) => text).join(" ");
}

/** The command follows `--`. Older versions also took it right after the pod. */
function readExec(line: Line): Reading {
  const { operationInContainer, writesOfWords } =
    require("../servers/remote-command") as typeof import("../servers/remote-command");
  const words = line.rest.length > 0 ? line.rest : line.operands.slice(1);
  return { operations: operationInContainer("kubectl-pod", line, (stdin) => writesOfWords(words, undefined, stdin)) };
}

function isDownload({ operands }: Line): boolean {
  return !operands.at(-1)?.includes(":");
}

export const kubectl: Table = {
  names: ["kubectl"],
  optional: true,
  options: {
    valued: `-n --namespace --context --cluster --kubeconfig -s --server --user --token --as --as-group --request-timeout
      -v --v -f --filename -k --kustomize -l --selector --field-selector -o --output -c --container --image -p --patch
      --type --replicas --timeout --grace-period --from-literal --from-file -e --env --docker-password --overrides`,
    switches: `-A --all-namespaces --all --force --overwrite --prune -R --recursive --server-side --ignore-daemonsets
      --ignore-not-found --wait --now --insecure-skip-tls-verify -i --stdin -t --tty --rm -q --quiet`,
  },
  secrets: [{ settings: "--from-literal" }, { only: "patch secret|secrets|secret/*|secrets/*", options: "-p --patch" }],
  target,
  action,
  unless: "--dry-run --local --list view-last-applied",
  patterns: [
    {
      id: "kubectl-write",
      summary: "changing objects in a cluster",
      commands: [
        {
          match: `apply, create, delete, replace, edit, patch, set, label, annotate, scale, autoscale, expose, run, debug,
            rollout restart|undo|pause|resume, drain, cordon, uncordon, taint, certificate approve|deny, auth reconcile`,
          details: changes,
        },
      ],
      examples: [
        "kubectl apply -f shop.yaml",
        "kubectl -n prod delete pod web",
        "kubectl --context=prod rollout -n shop restart deploy/web",
      ],
    },
    {
      id: "kubectl-pod-delete",
      summary: "deleting files or data inside a pod",
      agentOnly: true,
      examples: ["kubectl exec web-0 -- rm -r /data"],
    },
    {
      id: "kubectl-pod-write",
      summary: "an upload into a pod, a session there, or a command that is not a known read",
      agentOnly: true,
      commands: [{ match: "cp", except: isDownload }, "attach -i|--stdin"],
      examples: ["kubectl exec -it web-0 -- bash", "kubectl cp fix.py web-0:/app/"],
    },
  ],
  readers: { exec: readExec },
  passes: [
    "kubectl -n shop exec deploy/web -c app -- sh -c 'tail /var/log/shop.log | grep ERROR'",
    "kubectl cp web-0:/var/log/shop.log shop.log",
    "kubectl -n prod get pod delete",
    "kubectl delete pods --all --dry-run=client",
    "kubectl auth can-i delete pods",
    "kubectl config set current-context prod",
    "kubectl rollout status deploy/web",
  ],
};
