/** Checked against the help of mongosh 2. */
import { type Connection, firstOf, parseUrl, targetOf } from "../databases/connection";
import { changesInMongoScript } from "../databases/mongo-script";
import { DB_DELETE, DB_WRITE, startSession } from "../databases/session";
import type { Line, Table } from "../tables/format";
import type { Reading, World } from "../vocabulary";
import { isOn, last, values } from "./options";

const SCRIPT = /^(?!mongodb(\+srv)?:).*\.(js|mongodb)$/;

/** An address is a URL, `host:port/database` with any part left out, or a database whose name has no dot. */
function parseAddress(address: string | undefined): Connection | undefined {
  if (address === undefined || !/[./:]/.test(address)) return { database: address };
  return parseUrl(address) ?? parseUrl(`mongodb://${address}`);
}

function readMongosh(line: Line, world: World): Reading {
  const [first = ""] = line.words;
  const isAddress = !SCRIPT.test(first) && !isOn(line, "--nodb");
  // With a replica set, --host reads `name/host1,host2`.
  const hosts = parseUrl(`mongodb://${last(line, "--host")?.replace(/^.*\//, "") ?? ""}`);
  const connection = firstOf(parseAddress(isAddress ? line.words[0] : undefined), hosts, {
    port: last(line, "--port"),
  });
  const scripts = values(line, "--eval");
  // A script can open a connection of its own.
  const connects = isOn(line, "--nodb") || scripts.some((script) => /\b(connect|Mongo)\s*\(/.test(script));
  const session = startSession(
    line,
    connects ? { name: null } : targetOf(connection, "mongodb", line.cwd, world),
    world,
  );
  const files = [...values(line, "-f --file"), ...line.words.slice(isAddress ? 1 : 0)];
  const readsInput = scripts.length + files.length === 0 || isOn(line, "--shell");
  return session.reading([
    ...scripts.flatMap(changesInMongoScript),
    ...[...files, ...(readsInput ? ["-"] : [])].flatMap((name) => session.changesFrom(name, changesInMongoScript)),
  ]);
}

export const mongosh: Table = {
  names: ["mongosh"],
  agentOnly: true,
  options: {
    valued: `--host --port --eval -f --file -u --username -p --password --authenticationDatabase --authenticationMechanism
      --apiVersion --tlsCAFile --tlsCRLFile --tlsCertificateKeyFile --tlsCertificateKeyFilePassword
      --tlsCertificateSelector --tlsDisabledProtocols --awsIamSessionToken --awsAccessKeyId --awsSecretAccessKey
      --awsSessionToken --keyVaultNamespace --kmsURL --gssapiServiceName --oidcFlows --oidcRedirectUri --browser`,
    complete: true,
    help: "-h --version --build-info",
  },
  secrets: [
    { options: "-p --tlsCertificateKeyFilePassword --awsIamSessionToken --awsSecretAccessKey --awsSessionToken" },
  ],
  read: readMongosh,
  patterns: [
    { ...DB_DELETE, examples: ["mongosh mongodb://db.acme.test/shop --eval 'db.leads.drop()'"] },
    { ...DB_WRITE, examples: ["mongosh db.acme.test/shop fix.js"] },
  ],
  passes: ["mongosh mongodb://db.acme.test/shop --eval 'db.orders.find().limit(5)'"],
};
