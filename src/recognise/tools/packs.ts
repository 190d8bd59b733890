/** Ready-made watchlist entries, each off until a rule names its id. */
import { patterns } from "../pattern-rows";
import type { Pattern } from "../vocabulary";
import { DEPLOY_PATTERNS, DEPLOY_ROWS } from "./deploy-packs";
import { names } from "./options";
import type { PackRow, WatchEntry } from "./watchlist";

const DRY_RUN = { unless: ["--dry-run"] };
/** What turns a kubectl write into a read. */
const READS = ["--dry-run", "--local", "--list", "view-last-applied"];
/** Common flags without a value, by tool. */
const KUBECTL = names("-A --all --force --overwrite --prune -R --recursive --server-side --ignore-daemonsets");
const HELM = names("--atomic --create-namespace --debug -i --install --reuse-values --wait");

const ROWS: readonly PackRow[] = [
  ["docker-push", "docker", "push, image push, manifest push, plugin push"],
  ["docker-push", "docker", "build --push, image build --push, buildx --push, builder --push, bake --push"],
  ["docker-push", "docker", "compose push, compose publish, compose build --push, buildx imagetools create", DRY_RUN],
  [
    "kubectl-write",
    "kubectl",
    `apply, create, delete, replace, edit, patch, set, label, annotate, scale, autoscale, expose, run,
    rollout restart, rollout undo, rollout pause, rollout resume, drain, cordon, uncordon, taint, debug,
    certificate approve, certificate deny, auth reconcile`,
    { unless: READS, switches: KUBECTL },
  ],
  [
    "helm-write",
    "helm",
    "install, upgrade, rollback, uninstall, un, delete, del, push",
    { ...DRY_RUN, switches: HELM },
  ],
  ["terraform-destroy", "terraform", "destroy, apply -destroy, apply --destroy"],
  ["terraform-apply", "terraform", "apply"],
  ["tofu-destroy", "tofu", "destroy, apply -destroy, apply --destroy"],
  ["tofu-apply", "tofu", "apply"],
  ["twine-upload", "twine", "upload"],
  ["uv-publish", "uv", "publish", DRY_RUN],
  // gem takes any unambiguous start of a command's name.
  ["gem-push", "gem", "push, pus, pu"],
  ["gem-yank", "gem", "yank, yan, ya, y"],
  ...DEPLOY_ROWS.map(([id, tools, commands, more]): PackRow => [id, tools, commands, { ...more, yields: true }]),
];

export const PACKS: readonly WatchEntry[] = ROWS.flatMap(([id, tools, commands, more]) =>
  names(tools).flatMap((tool) =>
    commands.split(",").map((command) => ({ id, tool, command: names(command), ...more })),
  ),
);

export const PACK_PATTERNS: readonly Pattern[] = patterns(
  {},
  {
    "docker-push": ["pushing an image, also from a build", "docker push acme/shop", "docker buildx build --push ."],
    "kubectl-write": ["changing objects in a cluster", "kubectl apply -f shop.yaml", "kubectl -n prod delete pod web"],
    "helm-write": [
      "installing, changing or removing a release; pushing a chart",
      "helm upgrade --install shop ./chart",
    ],
    "terraform-apply": ["applying a plan", "terraform -chdir=prod apply"],
    "terraform-destroy": ["destroying infrastructure", "terraform destroy", "terraform apply -destroy"],
    "tofu-apply": ["applying a plan", "tofu apply"],
    "tofu-destroy": ["destroying infrastructure", "tofu destroy"],
    "twine-upload": ["publishing a Python package", "twine upload dist/shop-1.2.0.tar.gz"],
    "uv-publish": ["publishing a Python package", "uv publish"],
    "gem-push": ["publishing a gem", "gem push shop-1.2.0.gem"],
    "gem-yank": ["withdrawing a gem", "gem yank shop -v 1.2.0"],
  },
).concat(DEPLOY_PATTERNS);
