/** A tunnel makes a server elsewhere answer on a port or a socket of this machine. */
import { resolve } from "node:path";
import { canonical } from "../../os/quick-files";
import type { World } from "../vocabulary";

interface Tunnel {
  /** What the question calls it. */
  name: string;
  /** Matches the command line of its process. */
  command: RegExp;
  /** Finds the local ports and sockets in that command line, each as the first group of a match. */
  ends: RegExp;
  /** The ports that it takes if its command line names none. */
  defaults?: readonly string[];
}

/** Matches a program by its name, also where an interpreter with options runs it as a script. */
function program(pattern: string): RegExp {
  return new RegExp(String.raw`^(?:\S*(?:sh|node|python[\d.]*|perl|ruby)(?: -\S+)* )?(?:\S*/)?(?:${pattern})(?: |$)`);
}

const SSH_FORWARD =
  /(?: -[a-zA-Z]*L ?|LocalForward[ =])(?:(?:[a-z*]+|\d+(?:\.\d+){3}|\[[:\w]+\])?:)?(\d+|\/[^: ]+)[: ]/gi;
const PORT_PAIR = / (\d+)(?::\w+)?(?= |$)/g;
const PORT_OPTION = /(?: (?:--?port|-p|--?unix-socket|-u|-dir)[ =]|=tcp:(?:\S+:)?|[?&]port=)(\d+|\/\S+)/g;
const HOST_AND_PORT = /(?:localhost|127\.0\.0\.1|0\.0\.0\.0|=):(\d+)/g;

const TUNNELS: readonly Tunnel[] = [
  { name: "ssh", command: program("ssh:?|autossh|tsh( .*)? ssh"), ends: SSH_FORWARD },
  { name: "kubectl port-forward", command: program("(kubectl|oc)( .*)? port-forward"), ends: PORT_PAIR },
  { name: "kubectl proxy", command: program("kubectl( .*)? proxy"), ends: PORT_OPTION, defaults: ["8001"] },
  {
    name: "cloud-sql-proxy",
    command: program(String.raw`cloud[-_]sql[-_]proxy\S*|alloydb-auth-proxy`),
    ends: PORT_OPTION,
    defaults: ["5432", "3306", "1433"],
  },
  { name: "fly proxy", command: program("fly(ctl)?( .*)? proxy"), ends: PORT_PAIR },
  {
    name: "AWS Session Manager",
    command: program("session-manager-plugin|aws( .*)? start-session"),
    ends: /localPortNumber\W+(\d+)/g,
  },
  { name: "Teleport", command: program("(tsh|tbot)( .*)? proxy"), ends: PORT_OPTION },
  { name: "cloudflared", command: program("cloudflared( .*)? access"), ends: HOST_AND_PORT },
  { name: "gcloud", command: program(String.raw`gcloud(\.py)?( .*)? start-iap-tunnel`), ends: HOST_AND_PORT },
  { name: "PlanetScale", command: program("pscale( .*)? connect"), ends: PORT_OPTION, defaults: ["3306"] },
  { name: "socat", command: program("socat"), ends: /-LISTEN:([^, ]+)/gi },
];

/** These run containers in a virtual machine on this computer, and publish their ports through ssh. */
const LOCAL_MACHINE = /\/(\.lima|_lima|\.colima|rancher-desktop|podman|\.minikube|\.vagrant(\.d)?)\//;
/** A longer command line is cut, so that matching it takes no time to speak of. */
const LONGEST_COMMAND = 4000;

/** What the system reports is exact. The command line stands in for it where the system reports nothing. */
function endsOf({ ends, defaults = [] }: Tunnel, command: string, listeners: readonly string[]): readonly string[] {
  const named = [...command.matchAll(ends)].map(([, end = ""]) => end);
  return [...listeners, ...(named.length + listeners.length > 0 ? named : defaults)];
}

/** A socket may be named through a symlink, as everything in a Mac's /tmp is, or with a doubled slash. */
function plainly(end: string): string {
  return end.startsWith("/") ? canonical(resolve(end)) : end;
}

/** The name of the tunnel that holds `end`, which is a port's number or a socket's path. */
export function tunnelAt(end: string, world: Pick<World, "processes" | "listeners">): string | undefined {
  const wanted = plainly(end);
  for (const running of world.processes()) {
    const command = running.command.slice(0, LONGEST_COMMAND);
    const tunnel = TUNNELS.find((each) => each.command.test(command));
    if (!tunnel || LOCAL_MACHINE.test(command)) continue;
    const ends = endsOf(tunnel, command, world.listeners(running.pid)).map(plainly);
    // A proxy may be given just the directory in which it makes its sockets.
    if (ends.some((each) => wanted === each || wanted.startsWith(`${each}/`))) return tunnel.name;
  }
  return undefined;
}
