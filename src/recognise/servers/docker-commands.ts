/** What a docker command does to its engine. That is the same for a remote host and for a command sent over ssh. */
import type { Line, Syntax } from "../tables/format";
import { readLine } from "../tables/line";
import { certainlyIs, mayBe } from "../tables/match";
import type { Call } from "../vocabulary";

export const DOCKER_OPTIONS = "-c --context -H --host -l --log-level --config --tlscacert --tlscert --tlskey";
const COMPOSE_OPTIONS = "-f --file -p --project-name --project-directory --profile --env-file --ansi --progress";
const EXEC: Syntax = {
  valued: "-e --env --env-file -u --user -w --workdir --detach-keys --index",
  complete: true,
  endAt: 1,
};

/** These read, or act only on the client's own files or on a registry. */
const READS = `$, ps|images|logs|inspect|top|stats|port|diff|events|history|info|version|search|wait|help|save|export,
  login|logout|context|manifest|push|scout|completion,
  * ls|list|ps|inspect|logs|top|stats|port|diff|events|history|info|version|df|du|services|config|images|push`;
const CLIENT_WRITES = `login|logout|push|cp, * push, save|export -o|--output, manifest create|annotate|rm,
  context create|use|rm|update|import|export`;
const DELETES = "rm|rmi, * rm|remove|prune|down";
const DELETES_VOLUMES = "volume rm|remove|prune, compose down|rm -v|--volumes, system prune --volumes";

export interface DockerCommand {
  access: "read" | "write" | "delete";
  destroys?: string;
  /** It leaves the engine alone, but writes to a registry or to the files of the machine that the client runs on. */
  writesFromClient?: boolean;
  /** For `exec`, the command that runs in the container. */
  runs?: readonly string[];
}

/** The call without the options that stand before its subcommand, which use the same letters as those after it. */
function withoutLeadingOptions(call: Call): Line {
  const isCompose = call.tool === "docker-compose";
  const { rest } = readLine(call, {
    valued: `${DOCKER_OPTIONS} ${isCompose ? COMPOSE_OPTIONS : ""}`,
    complete: true,
    endAt: 0,
  });
  const ofCompose = (args: readonly string[]): readonly string[] =>
    readLine({ ...call, args }, { valued: COMPOSE_OPTIONS, complete: true, endAt: 0 }).rest;
  const args = isCompose
    ? ["compose", ...rest]
    : rest[0] === "compose"
      ? ["compose", ...ofCompose(rest.slice(1))]
      : rest;
  return readLine({ ...call, args }, { complete: true });
}

export function dockerCommand(call: Call): DockerCommand {
  const line = withoutLeadingOptions(call);
  const [first, second] = line.args;
  const start = first === "exec" ? 1 : second === "exec" && (first === "compose" || first === "container") ? 2 : 0;
  if (start > 0) return { access: "write", runs: readLine({ ...call, args: line.args.slice(start) }, EXEC).rest };

  // Only a group of commands has a second word that is a verb. `docker run ls` starts an image of that name.
  const hasOperand =
    /^(run|create|start|stop|restart|kill|rm|rmi|pull|build|tag|cp|pause|unpause|attach|update|rename)$/;
  const command = hasOperand.test(first ?? "") ? { ...line, tokens: line.tokens.slice(0, 1) } : line;
  const isDownload = first === "cp" && !line.words.at(-1)?.includes(":");
  if (line.args.at(-1) === "--help") return { access: "read" };
  if (isDownload || certainlyIs(command, READS))
    return { access: "read", writesFromClient: mayBe(command, CLIENT_WRITES) };
  if (mayBe(command, DELETES_VOLUMES)) return { access: "delete", destroys: "deletes volumes and the data on them" };
  return { access: mayBe(command, DELETES) ? "delete" : "write" };
}
