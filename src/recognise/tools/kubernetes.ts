/** Which cluster kubectl and helm talk to. */
import { delimiter, join, resolve } from "node:path";
import type { Line } from "../tables/format";
import { localityOfServer } from "../tables/sources";
import type { Target, World } from "../vocabulary";
import { field, readData, text } from "./project";

/** What the command line and the variables say. The kubeconfig files fill in the rest. */
interface Choices {
  kubeconfig?: string;
  context?: string;
  cluster?: string;
  server?: string;
  namespace?: string;
}

/** The contexts that tools for local clusters create. Some of them reach their virtual machine by a private address. */
const LOCAL_CONTEXT = /^((kind|k3d)-.+|minikube|(docker|docker-for|rancher)-desktop|orbstack|colima(-.+)?|microk8s)$/;
const PRIVATE_SERVER = /^https?:\/\/(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|198\.19\.|[\w.-]+\.(internal|local)\b)/;

/** `--kubeconfig` names the only file. Among those of KUBECONFIG, the first to set a value wins. */
function kubeconfigs(chosen: string | undefined, { cwd, env }: Line, world: World): unknown[] {
  const paths = chosen ? [chosen] : (env.KUBECONFIG || join(env.HOME ?? "/", ".kube/config")).split(delimiter);
  return paths.filter(Boolean).map((path) => readData(resolve(cwd, path), Bun.YAML.parse, world));
}

function entryNamed(configs: unknown[], kind: "context" | "cluster", name: string | undefined): unknown {
  const entries = configs.flatMap((config) => field(config, `${kind}s`));
  return field(
    entries.find((entry) => name !== undefined && text(entry, "name") === name),
    kind,
  );
}

export function clusterTarget(choices: Choices, line: Line, world: World): Target {
  const configs = kubeconfigs(choices.kubeconfig, line, world);
  const name = choices.context || configs.map((config) => text(config, "current-context")).find(Boolean);
  const context = entryNamed(configs, "context", name);
  const cluster = entryNamed(configs, "cluster", choices.cluster || text(context, "cluster"));
  const server = choices.server || text(cluster, "server");
  const details = `namespace ${choices.namespace || text(context, "namespace") || "default"}`;
  // With another server or cluster, the context's name no longer says where the command goes.
  const elsewhere = choices.server ? URL.parse(choices.server)?.host || choices.server : choices.cluster;
  // minikube marks its clusters, whatever the profile is called.
  const isByLocalTool =
    LOCAL_CONTEXT.test(name ?? "") || JSON.stringify(cluster ?? {}).includes("minikube.sigs.k8s.io");
  const local =
    server !== undefined &&
    !text(cluster, "proxy-url") &&
    (localityOfServer(server, line, world).local || (!elsewhere && isByLocalTool && PRIVATE_SERVER.test(server)));
  const kind = choices.server ? "server" : choices.cluster ? "cluster" : "context";
  return { name: elsewhere || name || null, kind, details, ...(local && { local }) };
}
