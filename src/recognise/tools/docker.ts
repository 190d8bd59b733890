import { remoteEngine } from "../servers/docker-host";
import type { Line, Table, TablePattern } from "../tables/format";
import type { Reading, World } from "../vocabulary";
import { last } from "./options";

/** The image without its tag. Its name starts with the registry, unless that is the default one. */
function imageOf(line: Line): string | undefined {
  const at = line.words.indexOf("push");
  const image = line.words[0] === "compose" ? undefined : at < 0 ? last(line, "-t --tag") : line.words[at + 1];
  return image?.replace(/@.*|:[^:/]*$/s, "");
}

/** An engine on this machine is free. On another, every command that is not a known read is a write. */
function readRemote(line: Line, world: World): Reading {
  const target = remoteEngine(line, world);
  if (!target) return {};
  const { operationInContainer, writesOfDocker } =
    require("../servers/remote-command") as typeof import("../servers/remote-command");
  const operations = operationInContainer("docker", line, (stdin) =>
    writesOfDocker(line.tool, line.args, undefined, stdin),
  );
  return { operations: operations.map((operation) => ({ ...operation, target })), transports: ["ssh-*"] };
}

function remotePatterns(deleteExample: string, writeExample: string): TablePattern[] {
  return [
    {
      id: "docker-delete",
      summary: "removing containers, images or volumes on another machine",
      examples: [deleteExample],
    },
    { id: "docker-write", summary: "any other change to the engine of another machine", examples: [writeExample] },
  ].map((pattern) => ({ ...pattern, agentOnly: true }));
}

export const docker: Table = {
  names: ["docker"],
  optional: true,
  options: {
    valued: "-c --context -H --host -l --log-level --config -t --tag --platform --build-arg --secret --password",
  },
  target: { name: [imageOf] },
  read: readRemote,
  patterns: [
    {
      id: "docker-push",
      summary: "pushing an image, also from a build",
      commands: [
        "push, image push, manifest push, plugin push",
        "build --push, image build --push, buildx --push, builder --push, bake --push",
        { match: "compose push|publish, compose build --push, buildx imagetools create", unless: "--dry-run" },
      ],
      examples: ["docker push acme/shop", "docker buildx build --push .", "docker compose -f prod.yml push"],
    },
    ...remotePatterns(
      "docker -H ssh://web.acme.test compose down",
      "DOCKER_HOST=tcp://web.acme.test:2376 docker restart shop",
    ),
  ],
  passes: [
    "docker -H ssh://web.acme.test logs shop",
    "docker compose down -v",
    "docker build -t push .",
    "docker run img push --push",
    "docker compose push --dry-run",
  ],
};

export const dockerCompose: Table = {
  names: ["docker-compose"],
  agentOnly: true,
  read: readRemote,
  patterns: remotePatterns("docker-compose -H ssh://web.acme.test down", "docker-compose -H ssh://web.acme.test up -d"),
  passes: ["docker-compose down -v"],
};
