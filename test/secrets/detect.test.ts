import { expect, test } from "bun:test";
import { findSecrets } from "../../src/secrets/detect";
import { githubToken, privateKey, randomText, stripeKey } from "../support/secrets";

const RANDOM = randomText(32);
const HEX = new Bun.CryptoHasher("sha1").update("shop").digest("hex");
const kinds = (path: string, content: string) => findSecrets(content, path).map(({ kind }) => kind);

test.each([
  ["src/a.ts", `const token = "${githubToken()}";`, "a GitHub token"],
  ["README.md", `${githubToken()} <!-- secretlint-disable-line -->`, "a GitHub token"],
  [".env.example", `STRIPE_KEY=${stripeKey()}`, "a Stripe key"],
  ["a.js", `"${"AI"}za${randomText(35)}"`, "a Google API key"],
  ["a.py", `id = "${"AK"}IA${randomText(16).toUpperCase()}"`, "an AWS access key"],
  ["a.py", `aws_secret_access_key = ${randomText(40)}`, "an AWS secret key"],
  ["a.txt", `${"xox"}b-1234567890-1234567890-${randomText(24)}`, "a Slack token"],
  ["id_ed25519", privateKey("OPENSSH "), "a private key"],
  ["tls.key", privateKey("EC ").replaceAll("\n", "\r\n"), "a private key"],
  ["a.pem", privateKey("ENCRYPTED "), "a private key"],
  ["account.json", JSON.stringify({ private_key: privateKey("") }), "a private key"],
  ["store.p12", "0\uFFFD\0\0", "a key store"],
  ["config/master.key", `${HEX.slice(0, 32)}\n`, "a Rails master key"],
  [".env", "DB_PASSWORD=Winter-Garden-2031!", "a credential (DB_PASSWORD)"],
  ["web/.env.production", `\uFEFFexport SESSION_SECRET="${HEX}" # keep\r\n`, "a credential (SESSION_SECRET)"],
  ["prod.env", `MAILER=${RANDOM}`, "a credential (MAILER)"],
  [".env", `\uFFFD\uFFFD${[...`API_KEY=${RANDOM}`].join("\0")}\0`, "a credential (API_KEY)"],
  [".npmrc", `//npm.acme.test/:_authToken=${RANDOM}`, "a credential (_authToken)"],
  ["prod.tfvars", `db_password = "${randomText(12)}"`, "a credential (db_password)"],
  [".netrc", `machine acme.test login app password ${RANDOM}`, "a password"],
  ["config/app.yml", `  api_key: ${HEX}`, "a credential (api_key)"],
  ["src/pay.go", `apiKey := "${RANDOM}"`, "a credential (apiKey)"],
  ["settings.py", `URL = "redis://:${randomText(14)}@cache.acme.test:6379"`, "a password in a URL"],
  [".env", `DATABASE_URL=postgres://app:a/${randomText(12)}@db.acme.test/shop`, "a password in a URL"],
])("%s has a secret (%#)", (path, content, kind) => {
  expect(kinds(path, content)).toEqual([kind]);
});

test.each([
  [".env", "PORT=3000\nNODE_ENV=development\nAPI_URL=https://api.acme.test/v1\nTOKEN_TTL=36000000"],
  [".env", "API_KEY=\nSECRET=changeme\nTOKEN=your-token-here-123\nPASSWORD=${DB_PASSWORD}\nKEY_A=<paste key 1>"],
  [".env", "POSTGRES_PASSWORD=postgres\nDB_PASS=password123\nJWT_SECRET=dev-secret-1\nREDIS_PASSWORD=P@ssw0rd"],
  [".env", "DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop\nB=mysql://app:shop2031pw@db/shop"],
  [".env", `NEXT_PUBLIC_MAP_KEY=${RANDOM}\nCLIENT_ID=${RANDOM}\nCOMMIT_SHA=${HEX}\nKEY_FILE=./keys/a1.pem`],
  [".env.example", `API_KEY=${RANDOM}\nGITHUB_TOKEN=${"ghp"}_${"x".repeat(36)}`],
  [".env.test", `JWT_SECRET=${RANDOM}`],
  ["compose.yml", "POSTGRES_PASSWORD: shop2031pw\nURL: postgres://app:shop2031pw@db:5432/shop"],
  ["README.md", `${"AK"}IAIOSFODNN7EXAMPLE and postgres://user:password@db.acme.test/shop`],
  ["test/login.test.ts", `const token = "${RANDOM}";`],
  ["src/a.ts", `const cacheKey = "${RANDOM}"; token = readAccessTokenFromV2Header; password: "Enter your password"`],
  ["src/pem.ts", `const start = "${privateKey().split("\n")[0]}";\nconst end = "${privateKey().split("\n")[4]}";`],
  ["package-lock.json", `"integrity": "sha512-${randomText(86)}=="`],
  ["server.pem", privateKey().replaceAll("RSA PRIVATE KEY", "CERTIFICATE")],
  ["android/debug.keystore", "0\0\0"],
])("%s has no secret (%#)", (path, content) => {
  expect(kinds(path, content)).toEqual([]);
});

test("each secret has the number of its line", () => {
  const content = `PORT=1\r\nA=${githubToken()}\r\n\r\nSTRIPE_KEY=${stripeKey()}`;
  expect(findSecrets(content, ".env").map(({ line }) => line)).toEqual([2, 4]);
});

test("nearly every random key is found by its name, whatever its alphabet", () => {
  const seeds = Array.from({ length: 200 }, (_, index) => String(index));
  const keys = seeds.flatMap((seed) => [
    randomText(24, seed),
    randomText(32, seed).toLowerCase(),
    new Bun.CryptoHasher("md5").update(seed).digest("hex"),
  ]);
  expect(keys.filter((key) => kinds(".env", `API_KEY=${key}`).length === 0)).toEqual([]);
  expect(keys.filter((key) => kinds("a.ts", `apiKey = "${key}"`).length === 0).length).toBeLessThan(keys.length / 20);
});

test.each([
  "a",
  "a=",
  "a://",
  "://a:b@",
  "token=",
  'key="',
  "-----BEGIN PRIVATE KEY-----",
  "xoxb-",
  "aB1",
  " ",
  ":",
  githubToken(),
])("a long file made of one piece takes no more than linear time (%#)", (piece) => {
  const content = `${piece.repeat(300_000 / piece.length)}\n${stripeKey()}`;
  for (const path of [".env", "a.ts", ".pgpass"]) expect(kinds(path, content)).toContain("a Stripe key");
});
