import type { Line, Table } from "../tables/format";
import { last } from "./options";

/** The image without its tag. Its name starts with the registry, unless that is the default one. */
function imageOf(line: Line): string | undefined {
  const at = line.words.indexOf("push");
  const image = line.words[0] === "compose" ? undefined : at < 0 ? last(line, "-t --tag") : line.words[at + 1];
  return image?.replace(/@.*|:[^:/]*$/s, "");
}

export const docker: Table = {
  names: ["docker"],
  optional: true,
  options: {
    valued: "-c --context -H --host -l --log-level --config -t --tag --platform --build-arg --secret --password",
  },
  target: { name: [imageOf] },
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
  ],
  passes: ["docker build -t push .", "docker run img push --push", "docker compose push --dry-run"],
};
