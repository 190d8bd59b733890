/** What `a` and `b` grant. */
import { withTilde } from "../os/paths";
import { HEADS, shortName } from "../recognise/tools/git/refs";
import type { Operation, Push } from "../recognise/vocabulary";
import type { Grant } from "../state/sessions";
import { isHarmful } from "./harm";
import { remoteIdentity } from "./remote";
import type { Ruling } from "./rules";

export function isGranted(operation: Operation & Partial<Push>, grants: readonly Grant[], ruling?: Ruling): boolean {
  const isAmong = (all: string[] | undefined, some: readonly string[] = []): boolean =>
    !all || (some.length > 0 && new Set(some).isSubsetOf(new Set(all)));
  const fits = ({ pattern, also = [], lease, refs, remotes, repository }: Grant): boolean =>
    pattern === operation.pattern &&
    (operation.also ?? []).every((id) => also.includes(id) || also.includes("*")) &&
    (!lease || operation.lease === true) &&
    (refs !== undefined || !(ruling?.insists || operation.target?.protected)) &&
    isAmong(refs, operation.destinations) &&
    isAmong(remotes, operation.remote?.urls.map(remoteIdentity)) &&
    (repository === undefined || repository === operation.repository);
  return !isHarmful(operation) && grants.some(fits);
}

/** Leave for a lease is no leave for a plain force. */
export function sessionGrant({ pattern, also, lease }: Operation & Partial<Push>): Grant {
  return { pattern, ...(also?.length && { also: [...also] }), ...(lease && { lease }) };
}

/** Undefined unless it writes to branches alone, all of which are known. */
export function branchGrant(operation: Operation): Grant | undefined {
  const { destinations = [], remote, repository } = operation;
  const areBranches = destinations.every((ref) => ref.startsWith(HEADS) && !ref.includes("*"));
  if (destinations.length === 0 || !areBranches || !remote?.urls.length) return undefined;
  return { ...sessionGrant(operation), refs: [...destinations], remotes: remote.urls.map(remoteIdentity), repository };
}

/** `git-push-force (leases only)` */
export function grantedPattern({ pattern, lease }: Grant): string {
  return lease ? `${pattern} (leases only)` : pattern;
}

export function grantedBranches({ refs = [] }: Grant): string[] {
  return refs.map(shortName);
}

/** `git-push to vat on github.com/acme/shop, from ~/shop` */
export function describeGrant(grant: Grant): string {
  const { remotes = [], repository = "" } = grant;
  if (!grant.refs) return `every ${grantedPattern(grant)}`;
  return `${grantedPattern(grant)} to ${grantedBranches(grant).join(", ")} on ${remotes.map(withTilde).join(", ")}, from ${withTilde(repository)}`;
}
