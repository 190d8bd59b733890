/** Publishing with Maven, Gradle and dotnet. Their other commands build on this machine. */
import { resolve } from "node:path";
import type { Line, Table } from "../tables/format";
import { packageTarget } from "../targets/package";
import type { Target, World } from "../vocabulary";
import { last, values } from "./options";
import { readData } from "./project";
import { cut } from "./words";

/** The value of `-Dname=value`. Without a value it is `true`. */
function property(line: Line, name: string): string | undefined {
  const found = values(line, "-D --define")
    .map((pair) => cut(pair, "="))
    .findLast(([key]) => key === name);
  return found && (found[1] ?? "true");
}

/** `altDeploymentRepository` is `id::url`, or `id::layout::url`. */
function givenRepository(line: Line): string | undefined {
  return (property(line, "altDeploymentRepository") ?? property(line, "url"))?.split("::").at(-1);
}

function sendsNothing(line: Line): boolean {
  const isRelease = line.words.some((word) => word.startsWith("release:"));
  if (isRelease) return property(line, "dryRun") === "true";
  // These settings belong to the deploy plugin, and say nothing about any other that publishes.
  const usesOthers = line.words.some(
    (word) => /.[:-](deploy|publish|release|push)$|^jib:/.test(word) && !word.startsWith("deploy:"),
  );
  return (
    !usesOthers && (property(line, "maven.deploy.skip") === "true" || !!givenRepository(line)?.startsWith("file:"))
  );
}

/** The project's own artifact is the first that is not its parent's. Profiles and parents may set the repository. */
function mavenTarget(line: Line, world: World): Target {
  const file = resolve(line.cwd, last(line, "-f --file") ?? "").replace(/(?<!\.xml)$/, "/pom.xml");
  const pom = readData(file, String, world);
  const own = typeof pom === "string" ? pom.split("</parent>").at(-1) : "";
  const artifact = property(line, "artifactId") ?? own?.match(/<artifactId>\s*([\w.-]+)/)?.[1];
  const repository = givenRepository(line);
  return { ...packageTarget(repository ?? "maven", artifact), ...(!repository && { implicit: true }) };
}

export const maven: Table = {
  names: ["mvn", "mvnw", "mvnd"],
  agentOnly: true,
  options: {
    valued: "-D --define -f --file -P --activate-profiles -pl --projects -rf --resume-from -s --settings -T --threads",
    help: "-h",
  },
  target: mavenTarget,
  patterns: [
    {
      id: "mvn-publish",
      summary: "deploying artifacts, a site or an image, or performing a release",
      commands: [
        {
          match: `deploy|site-deploy|*:deploy|*:deploy-file|deploy:deploy@*|*:sign-and-deploy-file|*:publish|*:push|jib:build,
            release:perform|release:stage|nexus-staging:release|jreleaser:release|jreleaser:full-release`,
          anywhere: true,
          except: sendsNothing,
        },
      ],
      examples: ["mvn -B clean deploy", "mvnw release:perform"],
    },
  ],
  passes: ["mvn install", "mvn -pl deploy test", "mvn deploy -Dmaven.deploy.skip"],
};

/** A task may start with its project, as in `:core:publish`, and Gradle takes the start of a name for the name. */
function isPublishingTask(word: string): boolean {
  const task = word.replace(/^.*:/, "");
  return (
    /^(pub|(closeAnd)?[rR]elease\w*Repositor|(uploadArchives|artifactoryPublish|jib|jreleaser(Full)?Release|jreleaserDeploy)$)/.test(
      task,
    ) && !/Local$/.test(task)
  );
}

export const gradle: Table = {
  names: ["gradle", "gradlew"],
  agentOnly: true,
  options: {
    valued: "-p --project-dir -x --exclude-task -P --project-prop -D --system-prop --task --tests --group",
    switches: "-m --dry-run -q -i -s --no-daemon --stacktrace --info",
    help: "-h -?",
  },
  directory: [{ option: "-p --project-dir" }],
  unless: "-m --dry-run",
  patterns: [
    {
      id: "gradle-publish",
      summary: "a task that publishes anywhere but to the local Maven repository",
      commands: [{ match: "", except: ({ words }) => !words.some(isPublishingTask) }],
      examples: ["gradle publish", "gradlew clean :core:publishToSonatype"],
    },
  ],
  passes: ["gradle build", "gradlew publishToMavenLocal", "gradle publish --dry-run", "gradle build -x publish"],
};

function feedOf(line: Line): string | undefined {
  return last(line, "-s --source");
}

function isFolder(line: Line): boolean {
  return /^(\.{1,2}$|\.{0,2}\/|~\/|file:)/.test(feedOf(line) ?? "");
}

/** Without `--source`, the project's NuGet.config names the feed. */
function nugetTarget(line: Line): Target {
  const name = line.words[2]?.replace(/^.*\/|(\.\d+){3}[^/]*$/g, "");
  const target = packageTarget(feedOf(line) ?? "nuget", name?.includes("*") ? undefined : name);
  return feedOf(line) ? target : { ...target, implicit: true };
}

export const dotnet: Table = {
  names: ["dotnet"],
  agentOnly: true,
  options: {
    valuedIn: { nuget: "-s --source -k --api-key -ss --symbol-source -sk --symbol-api-key -t --timeout --configfile" },
    switches: "--skip-duplicate --non-interactive",
    help: "-h -?",
  },
  secrets: [{ only: "nuget", options: "-k -sk" }],
  target: nugetTarget,
  patterns: [
    {
      id: "dotnet-publish",
      summary: "pushing a package to a NuGet feed",
      commands: [{ match: "nuget push", except: isFolder }],
      examples: ["dotnet nuget push Shop.1.2.0.nupkg"],
    },
    {
      id: "dotnet-unpublish",
      summary: "deleting or unlisting a package on a NuGet feed",
      commands: [{ match: "nuget delete", except: isFolder }],
      examples: ["dotnet nuget delete Shop 1.2.0"],
    },
  ],
  // `dotnet publish` writes the application to a folder.
  passes: ["dotnet publish -c Release", "dotnet nuget push Shop.1.2.0.nupkg --source ./feed"],
};
