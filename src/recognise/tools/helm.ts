import { listOf } from "../../os/text";
import type { Line, Table } from "../tables/format";
import { wordsAfter } from "../tables/match";
import type { Operation, Target, World } from "../vocabulary";
import { clusterTarget } from "./kubernetes";
import { isOn, last } from "./options";

function target(line: Line, world: World): Target {
  const choices = {
    kubeconfig: last(line, "--kubeconfig"),
    context: last(line, "--kube-context") ?? line.env.HELM_KUBECONTEXT,
    server: last(line, "--kube-apiserver") ?? line.env.HELM_KUBEAPISERVER,
    namespace: last(line, "-n --namespace") ?? line.env.HELM_NAMESPACE,
  };
  return clusterTarget(choices, line, world);
}

/** A chart goes to a registry, whatever the cluster is. */
function registry({ words }: Line): Partial<Operation> {
  return { target: { name: words.find((word) => word.includes("://"))?.replace(/^.*?:\/\/([^/]*@)?/, "") ?? null } };
}

/** With `--generate-name` the chart is the only operand. */
function action(line: Line): string {
  const [verb = ""] = line.words.slice(-line.operands.length - 1);
  const operands = wordsAfter(line, verb).flatMap(({ text, doubtful }) => (doubtful ? [] : [text]));
  const [release, second] = isOn(line, "-g --generate-name") ? [undefined, ...operands] : operands;
  const version = last(line, "--version");
  const chart = `${second ? `chart ${second}` : "a chart"}${version ? ` ${version}` : ""}`;
  const named = release ? `release ${release}` : "a release";
  if (verb === "push") return `push chart ${release ?? ""}`.trimEnd();
  if (verb === "install") return `install ${chart} as ${named}`;
  if (verb === "upgrade") return `upgrade ${named} to ${chart}`;
  if (verb === "rollback") return `roll ${named} back to ${second ? `revision ${second}` : "its previous revision"}`;
  return `uninstall ${operands.length > 1 ? `releases ${listOf(operands)}` : named}`;
}

export const helm: Table = {
  names: ["helm"],
  optional: true,
  options: {
    valued: `-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token -f --values --version --timeout
      --set --set-string --set-json --set-literal --set-file --repo --description --history-max --post-renderer`,
    switches: `--atomic --create-namespace --debug -i --install --reuse-values --reset-values --wait --wait-for-jobs --force
      -g --generate-name --cleanup-on-fail --dependency-update --devel --keep-history --no-hooks --rollback-on-failure`,
  },
  target,
  action,
  unless: "--dry-run",
  patterns: [
    {
      id: "helm-write",
      summary: "installing, changing or removing a release; pushing a chart",
      commands: ["install, upgrade, rollback, uninstall|un|delete|del", { match: "push", details: registry }],
      examples: ["helm upgrade --install shop ./chart", "helm -n prod del shop"],
    },
  ],
  passes: ["helm upgrade shop . --install --dry-run", "helm plugin install ./diff"],
};
