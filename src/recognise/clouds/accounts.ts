/** Finds the profile, the project or the subscription that a cloud's command acts on, as the tool itself would. */
import { join, resolve } from "node:path";
import { parse as parseIni } from "ini";
import type { Line, Source } from "../tables/format";
import { lookUp, targetOf } from "../tables/sources";
import { last } from "../tools/options";
import { field, keys, parseJson, readData, text } from "../tools/project";
import type { Target, World } from "../vocabulary";

/** The services whose settings go by another name than their command. */
const AWS_SERVICE_IDS = {
  s3api: "s3",
  ddb: "dynamodb",
  logs: "cloudwatchlogs",
  events: "eventbridge",
  stepfunctions: "sfn",
};

function fileAt(chosen: string | undefined, usual: string, { cwd, env }: Line): string {
  const home = env.HOME ?? "/";
  return chosen ? resolve(cwd, chosen.replace(/^~(?=\/)/, home)) : join(home, usual);
}

/** The parser takes a dot in a section's name for nesting. */
function sectionOf(config: unknown, name: string): unknown {
  return name.split(".").reduce(field, config);
}

/** An indented `endpoint_url` belongs to the service above it, so it becomes that service's value. */
function parseAwsConfig(content: string): unknown {
  return parseIni(content.replace(/=[ \t]*\r?\n(?:[ \t].*\r?\n)*?[ \t]+endpoint_url[ \t]*=/g, "="));
}

function awsEndpoint(profile: string, line: Line, world: World): string | undefined {
  const config = readData(fileAt(line.env.AWS_CONFIG_FILE, ".aws/config", line), parseAwsConfig, world);
  const settings = sectionOf(config, `profile ${profile}`) ?? (profile === "default" && field(config, profile));
  const ignores = line.env.AWS_IGNORE_CONFIGURED_ENDPOINT_URLS ?? field(settings, "ignore_configured_endpoint_urls");
  if (/^true$/i.test(String(ignores))) return undefined;

  const [command = ""] = line.words;
  const service = text(AWS_SERVICE_IDS, command) ?? command.replaceAll("-", "");
  const forService = (data: unknown, prefix: string): string | undefined => {
    const name = keys(data).find((each) => each.replaceAll("_", "").toLowerCase() === prefix + service);
    return name && text(data, name);
  };
  return (
    forService(line.env, "awsendpointurl") ||
    line.env.AWS_ENDPOINT_URL ||
    forService(sectionOf(config, `services ${text(settings, "services")}`), "") ||
    text(settings, "endpoint_url")
  );
}

/** aws-vault hands over a profile's keys, and names the profile in a variable of its own. */
const AWS_PROFILE: readonly Source[] = [
  { option: "--profile --aws-profile" },
  { variable: "AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT" },
];

export function awsProfile(line: Line, world: World): string | undefined {
  return lookUp(AWS_PROFILE, line, world);
}

export function awsTarget(line: Line, world: World): Target {
  // Keys in the environment win over a profile that is named there, and they may be any account's.
  const hasOwnKeys = !!line.env.AWS_ACCESS_KEY_ID && !line.env.AWS_VAULT && last(line, "--profile") === undefined;
  const sources = {
    name: [...AWS_PROFILE, { default: "default" }],
    address: [{ option: "--endpoint-url" }, () => awsEndpoint(awsProfile(line, world) ?? "default", line, world)],
    details: {
      region: [{ option: "--region" }, { variable: "AWS_REGION AWS_DEFAULT_REGION" }],
      with: [() => (hasOwnKeys ? "keys from the environment" : undefined)],
    },
  };
  return { name: null, kind: "profile", ...targetOf(sources, line, world), ...(hasOwnKeys && { implicit: true }) };
}

/** A property such as `core/project`, from its variable or else from the active configuration. */
function gcloudProperty(section: string, name: string, line: Line, world: World): string | undefined {
  const directory = fileAt(line.env.CLOUDSDK_CONFIG, ".config/gcloud", line);
  const selected = readData(join(directory, "active_config"), (content) => content.trim(), world);
  const active =
    last(line, "--configuration") ||
    line.env.CLOUDSDK_ACTIVE_CONFIG_NAME ||
    (typeof selected === "string" && selected) ||
    "default";
  const config = readData(join(directory, "configurations", `config_${active}`), parseIni, world);
  return line.env[`CLOUDSDK_${section}_${name}`.toUpperCase()] || text(field(config, section), name);
}

/** A resource's full name wins over the project that is set, and `gcloud projects` takes the project as an operand. */
function projectInOperands({ tokens }: Line): string | undefined {
  const words = tokens.flatMap(({ kind, text, doubtful }) => (kind === "word" && !doubtful ? [text] : []));
  if (words[0] === "projects") return words[2];
  return words.map((word) => /^projects\/([^/]+)\//.exec(word)?.[1]).find(Boolean);
}

export function gcloudTarget(line: Line, world: World): Target {
  // gsutil has settings of its own for its server.
  const api = line.tool === "gcloud" ? line.words[0] : undefined;
  const sources = {
    name: [projectInOperands, { option: "--project" }, () => gcloudProperty("core", "project", line, world)],
    address: [() => api && gcloudProperty("api_endpoint_overrides", api, line, world)],
  };
  return { name: null, kind: "project", ...targetOf(sources, line, world) };
}

/** The subscription's name where az knows it, so that its name and its id are the same target. */
function subscription(line: Line, world: World): string | undefined {
  const file = join(fileAt(line.env.AZURE_CONFIG_DIR, ".azure", line), "azureProfile.json");
  const listed = field(readData(file, parseJson, world), "subscriptions");
  const known: unknown[] = Array.isArray(listed) ? listed : [];
  const inId = /\/subscriptions\/([^/?]+)/i.exec(last(line, "--ids --scope --url --uri") ?? "")?.[1];
  const given = inId ?? last(line, "--subscription");
  const isMeant = (each: unknown): boolean =>
    given === undefined
      ? field(each, "isDefault") === true
      : ["id", "name"].some((key) => text(each, key)?.toLowerCase() === given.toLowerCase());
  return text(known.find(isMeant), "name") ?? given;
}

/** A connection string can point `az storage` at the emulator Azurite. */
function storageEndpoint(line: Line): string | undefined {
  if (line.words[0] !== "storage" || line.words[1] === "account") return undefined;
  const fromVariable = last(line, "--account-name") ? undefined : line.env.AZURE_STORAGE_CONNECTION_STRING;
  const connection = last(line, "--connection-string") ?? fromVariable ?? "";
  if (/UseDevelopmentStorage=true/i.test(connection)) return "127.0.0.1:10000";
  return URL.parse(/Endpoint=([^;]+)/i.exec(connection)?.[1] ?? "")?.host;
}

export function azTarget(line: Line, world: World): Target {
  const sources = {
    name: [subscription],
    address: [storageEndpoint],
    details: { "resource group": [{ option: "-g --resource-group" }] },
  };
  return { name: null, kind: "subscription", ...targetOf(sources, line, world) };
}
