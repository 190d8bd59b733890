import type { Line, Table } from "../tables/format";
import type { Operation, Target, World } from "../vocabulary";
import { clusterTarget } from "./kubernetes";
import { last } from "./options";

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

export const helm: Table = {
  names: ["helm"],
  optional: true,
  options: {
    valued: `-n --namespace --kube-context --kubeconfig --kube-apiserver --kube-token -f --values --version --timeout
      --set --set-string --set-json --set-literal --set-file`,
    switches: "--atomic --create-namespace --debug -i --install --reuse-values --wait",
  },
  target,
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
