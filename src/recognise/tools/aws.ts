/** Checked against the AWS CLI 2 and AWS's own access levels. scripts/test-clouds repeats that. */
import { copiesToThisMachine, movesFromThisMachine } from "../clouds/buckets";
import type { Line, Resolved, Table } from "../tables/format";
import { certainlyIs } from "../tables/match";
import type { Reading, Target, World } from "../vocabulary";
import { among, last, values } from "./options";
import { field, parseJson, readData, strings } from "./project";
import { cut, splitWords } from "./words";

/** An indented line continues the value before it, and a `;` starts no comment. The `ini` package knows neither. */
function aliasIn(content: string, name: string): string | undefined {
  const entries = content.replaceAll("\r", "").split(/\n(?=\S)/);
  const [, value] = entries.map((entry) => cut(entry, "=")).find(([key]) => key.trim() === name) ?? [];
  return value?.trim();
}

/** Expands an alias. A command that ends in `help` only shows its manual. */
function resolve(line: Line, world: World): Resolved {
  const { args, cwd, env } = line;
  if (certainlyIs(line, "* help $, * * help $")) return {};
  const first = line.tokens.find(({ kind }) => kind === "word");
  const alias = first && readData(`${env.HOME}/.aws/cli/alias`, (content) => aliasIn(content, first.text), world);
  if (!first || typeof alias !== "string") return { args };
  if (!alias.startsWith("!")) return { args: args.toSpliced(first.index, 1, ...(splitWords(alias) ?? [])) };
  return { scripts: [{ line: `${alias.slice(1)} "$@"`, args: args.slice(first.index + 1), cwd, env }] };
}

function readSql(line: Line): Reading {
  const { readStatements } = require("../clouds/payloads") as typeof import("../clouds/payloads");
  return readStatements(values(line, "--sql --sqls --query-string --statement"), line);
}

/** The parameters of a document for Systems Manager are JSON, or in the short form `commands=["uptime"]`. */
function commandsIn(parameters = ""): string[] {
  const short = /^commands?=(.*)$/s.exec(parameters)?.[1];
  if (short !== undefined && !/^[["']/.test(short)) return short.split(",");
  try {
    const data = parseJson(short === undefined ? parameters : `{ commands: ${short} }`);
    return strings([field(data, "commands") ?? field(data, "command")].flat());
  } catch {
    return [];
  }
}

function readSystemsManager(line: Line): Reading {
  const document = last(line, "--document-name");
  // A tunnel changes nothing, and what goes through it is judged by its own tool.
  if (/^AWS-Start(PortForwarding|SSH)Session/.test(document ?? "")) return {};
  const runsShell = among(document, "AWS-RunShellScript AWS-StartInteractiveCommand AWS-StartNonInteractiveCommand");
  const { readShellLines } = require("../clouds/payloads") as typeof import("../clouds/payloads");
  return readShellLines(runsShell ? values(line, "--parameters").flatMap(commandsIn) : [], line);
}

function target(line: Line, world: World): Target {
  return (require("../clouds/accounts") as typeof import("../clouds/accounts")).awsTarget(line, world);
}

function readContainerCommand(line: Line): Reading {
  const { readShellLines } = require("../clouds/payloads") as typeof import("../clouds/payloads");
  return readShellLines(values(line, "--command"), line);
}

export const aws: Table = {
  names: ["aws"],
  agentOnly: true,
  resolve,
  options: {
    style: "argparse",
    abbreviations: true,
    valued: `--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout
      --cli-connect-timeout --cli-binary-format --cli-error-format --include --exclude --sql --query-string --statement
      --command --document-name`,
    lists: "--grants --sqls --parameters",
    switches: `--no-verify-ssl --no-paginate --no-sign-request --no-cli-pager --cli-auto-prompt --no-cli-auto-prompt
      --recursive --dryrun --delete --no-progress --only-show-errors --size-only --exact-timestamps`,
  },
  secrets: [
    { only: "ec2|lightsail", options: "--user-data" },
    { only: "kms", options: "--plaintext" },
    { only: "secretsmanager, ssm put-parameter", options: "--cli-input-json --cli-input-yaml" },
  ],
  target,
  unless: "--dryrun --dry-run --generate-cli-skeleton --invocation-type=DryRun",
  readers: {
    "athena start-query-execution, rds-data|redshift-data|dynamodb execute-statement": readSql,
    "rds-data|redshift-data batch-execute-statement": readSql,
    "ssm send-command|start-session": readSystemsManager,
    "ecs execute-command": readContainerCommand,
  },
  reads: {
    verbAt: 1,
    verbs: `batch-get-* batch-describe-* admin-get-* admin-list-* head-* query query-* scan select select-* filter-*
      check-* validate-* simulate-* estimate-* preview-* detect-* batch-detect-* download-* read-* count-* is-*
      calculate-* analyze-* batch-check-* resolve-alias discover-instances test-event-pattern test-metric-filter test-dns-answer`,
    // These make an identity, take a task off its queue, and give a licence back.
    writeVerbs: "get-id get-activity-task check-in-*",
    commands: `* $, configure, history, cli-dev, sso login|logout, codeartifact login, sts assume-role*,
      sts decode-authorization-message, eks update-kubeconfig, codecommit credential-helper, s3 presign, cloudfront sign,
      rds|dsql generate-db-*, ec2-instance-connect open-tunnel, logs start-query|stop-query|start-live-tail,
      cloudtrail start-query, elasticbeanstalk request-environment-info|retrieve-environment-info,
      xray start-trace-retrieval, dynamodb transact-get-items, sqs receive-message, kms decrypt|encrypt|verify,
      bedrock-runtime converse*|invoke-model*, iam generate-credential-report|generate-service-last-accessed-details`,
  },
  patterns: [
    {
      id: "aws-delete",
      summary: "deleting or terminating anything",
      deletes: true,
      commands: [
        { match: "s3 sync --delete", except: copiesToThisMachine },
        { match: "s3 mv", except: movesFromThisMachine },
        "kms schedule-key-deletion, ec2 release-address, organizations close-account",
        {
          match: "ec2|fsx delete-volume, efs|fsx delete-file-system, lightsail delete-disk",
          destroys: "deletes a volume and the data on it",
        },
        {
          match: `rds|docdb|neptune delete-db-instance|delete-db-cluster, redshift|dsql delete-cluster,
            dynamodb|keyspaces delete-table, lightsail delete-relational-database`,
          destroys: "deletes a database or a table, with its data",
        },
        { match: "s3 rb --force", destroys: "deletes a bucket and everything in it" },
      ],
      examples: ["aws s3 rm s3://shop-assets --recursive", "aws ec2 terminate-instances --instance-ids i-1"],
    },
    {
      id: "aws-write",
      summary: "any other command that is not a known read",
      writes: true,
      commands: [{ match: "s3 cp|mv|sync", except: copiesToThisMachine }],
      examples: ["aws s3 sync dist s3://shop-site", "aws lambda invoke --function-name charge out.json"],
    },
  ],
  passes: [
    "aws ec2 describe-instances",
    "aws logs tail /shop --follow",
    "aws s3 cp s3://shop-logs/today.log .",
    "aws s3 sync dist s3://shop-site --dryrun",
    "aws sso login",
  ],
};
