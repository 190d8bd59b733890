/** Tells the pusher's own work from other people's, by email address. */
import { type Git, linesOf } from "./git";

/** The address that `.mailmap` gives for `Name <address> …`, in lower case, for each of `people`. */
export function mappedAddresses(people: readonly string[], git: Git): string[] {
  const contacts = people.flatMap((person) => /^.*<.*>/.exec(person) ?? []);
  const mapped = contacts.length > 0 ? git(["check-mailmap", "--stdin"], `${contacts.join("\n")}\n`) : undefined;
  const lines = mapped === undefined ? contacts : linesOf(mapped);
  return lines.map((line) => line.replace(/^.*<|>$/g, "").toLowerCase());
}

/** Gives a test for an address that has been through `.mailmap`, as `%aE` and `%cE` have. git is asked on first use. */
export function ownAddressTest(git: Git): (address: string) => boolean {
  let own: string[] | undefined;
  const identity = (variable: string): string => git(["var", variable]) ?? "";
  return (address) => {
    own ??= mappedAddresses([identity("GIT_AUTHOR_IDENT"), identity("GIT_COMMITTER_IDENT")], git);
    return own.includes(address.toLowerCase());
  };
}
