/** `github.com/acme/shop` for the https, ssh and scp spellings alike, without credentials. A local path stays a path. */
export function remoteIdentity(url: string): string {
  const [, host, path] =
    /^[\w+.-]+:\/\/(?:[^/]*@)?([^/]*?)(?::\d*)?(\/.*)?$/s.exec(url) ??
    /^(?:[^/]*@|(?!.:))([^/:@]+):(.*)$/s.exec(url) ??
    [];
  if (host === undefined) return url.replace(/(?<=.)\/$/, "");
  const segments: string[] = [];
  for (const segment of (path ?? "").replace(/[?#].*/s, "").split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  const identity = [host, ...segments].join("/");
  return host === "" ? identity : identity.toLowerCase().replace(/\.git$/, "");
}
