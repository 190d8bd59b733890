/** The credentials in a URL, also where the password has a `/` or an `@` that should have been escaped. */

export interface Login {
  scheme: string;
  /** `user:password`, or a token that stands where the user name goes. */
  credentials: string;
  host: string;
  /** Where `credentials` starts in the text. */
  index: number;
}

/** Room for a JSON Web Token as the password. */
const LONGEST_URL = 8000;
const HOST_AND_PORT = /^(?:[\w-]+(?:\.[\w-]+)+|localhost|\[[\da-f:]+\])(?::\d+)?$/i;

/** Where the credentials end in what follows `://`, or -1 if there are none. */
function endOfCredentials(scheme: string, rest: string): number {
  const [authority = ""] = rest.split(/[/?#]/, 1);
  const at = authority.lastIndexOf("@");
  const endsInHost = HOST_AND_PORT.test(authority.slice(at + 1));
  // `https://registry.test:8443/@acme/shop` has a port where another URL has the start of a password.
  const isComplete = at >= 0 ? endsInHost : /^(?:https?|ssh|git|oci|docker)$/.test(scheme) && /:\d+$/.test(authority);
  return isComplete || !authority.includes(":") ? at : rest.lastIndexOf("@");
}

export function findLogins(text: string): Login[] {
  const logins: Login[] = [];
  for (let start = text.indexOf("://"); start >= 0; ) {
    const index = start + "://".length;
    const next = text.indexOf("://", index);
    const end = Math.min(next < 0 ? text.length : next, index + LONGEST_URL);
    // A quote ends the URL only where JSON or a list goes on after it, since a password may have one.
    const [rest = ""] = text.slice(index, end).split(/\s|["'][,;)\]}>]/, 1);
    if (rest.includes("@")) {
      const scheme = /[a-z\d]*$/i.exec(text.slice(Math.max(start - 20, 0), start))?.[0].toLowerCase() ?? "";
      const at = endOfCredentials(scheme, rest);
      const host = /^(?:\[[^\]]*\]|[\w.-]*)/.exec(rest.slice(at + 1))?.[0] ?? "";
      if (at > 0) logins.push({ scheme, credentials: rest.slice(0, at), host, index });
    }
    start = next;
  }
  return logins;
}
