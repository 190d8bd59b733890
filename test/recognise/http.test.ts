import { expect, test } from "bun:test";
import { targetNames } from "../../src/policy/targets";
import { realWorld } from "../../src/recognise/real-world";
import { readCall } from "../../src/recognise/tools/all-tools";
import { CAN_ISOLATE, isolate } from "../support/network";
import { commandLine } from "../support/project";
import { installed, Sandbox, SYSTEM_PATH, until } from "../support/sandbox";

const API = "https://api.acme.test";
const AUTH = "-H 'Authorization: Bearer x'";
const FILES = {
  "work/query.json": '{"query": "query Me { me { id } }"}',
  "work/delete.conf": `# tidy\r\nrequest = "DELETE"\r\nurl: ${API}/volumes/7\r\n`,
  ".netrc": "machine files.acme.test login ada password x",
};

test.each([
  [`curl -sSLXPUT ${API}:8443/a`, "http-write api.acme.test"],
  ["curl --request patch ada@api.acme.test/a", "http-write api.acme.test"],
  [`curl -X DELETE localhost:3000/a ${API}/a`, "http-delete local, http-delete api.acme.test"],
  [`curl -X DELETE localhost/a --next ${API}/a`, "http-delete local"],
  [`curl ${API}/a -: -X DELETE --url ${API}/b`, "http-delete api.acme.test"],
  ["curl -X DELETE --unix-socket /var/run/shop.sock http://shop/a", "http-delete local"],
  ["curl -X DELETE --connect-to ::api.acme.test: localhost/a", "http-delete localhost"],
  [`curl -H 'X-HTTP-Method-Override: DELETE' ${API}/a`, "http-delete api.acme.test"],
  ["curl -K delete.conf", "http-delete api.acme.test"],
  ["curl -K missing.conf", "http-write null"],
  [`curl -d a=1 -H 'X-Api-Key: x' ${API}`, "http-write api.acme.test"],
  [`curl -d a=1 -b jar ${API}`, "http-write api.acme.test"],
  [`curl -d a=1 '${API}?access_token=x'`, "http-write api.acme.test"],
  [`curl --json '{"api_key": "x"}' ${API}`, "http-write api.acme.test"],
  [`curl -F file=@dump.sql ${API}`, "http-write api.acme.test"],
  [`curl --data-binary @- ${API}`, "http-write api.acme.test"],
  ["curl -d text=Hello https://hooks.slack.com/services/T1/B1/x", "http-write hooks.slack.com"],
  ["curl 'https://api.render.com/deploy/srv-1?key=x'", "http-write api.render.com"],
  ["curl -T mail.txt --mail-rcpt ada@acme.test smtps://mail.acme.test", "http-write mail.acme.test"],
  [`curl ${AUTH} -d '{"query": "DROP TABLE leads"}' ${API}/sql`, "http-write api.acme.test"],
  [
    `curl ${AUTH} -d '[{"query": "{ a }"}, {"query": "query A { a } mutation B { b }"}]' ${API}`,
    "http-write api.acme.test",
  ],
  [`curl ${AUTH} -d @query.json ${API}/graphql`, ""],
  [`curl ${AUTH} -d '{"query": {"match_all": {}}}' ${API}/logs/_search`, ""],
  [`curl ${AUTH} -G -d state=open ${API}/orders`, ""],
  [`curl -H 'Idempotency-Key: 1' --data-raw @ada -o -X ${API}/search`, ""],
  [`curl ${AUTH} -X PUT https://api.github.com/repos/acme/shop/pulls/7/merge`, "gh-pr-merge github.com/acme/shop"],
  [`curl ${AUTH} -X DELETE https://api.github.com/repos/acme/shop`, "gh-repo-delete github.com/acme/shop"],
  [`curl ${AUTH} -d @query.json https://api.github.com/graphql`, ""],
  [`wget -nv --header 'Cookie: a=1' --post-data a=1 ${API}`, "http-write api.acme.test"],
  [`wget -e method=PUT ${API}`, "http-write api.acme.test"],
  ["wget --post-data a=1 https://files.acme.test", "http-write files.acme.test"],
  [`wget --post-data a=1 ${API}`, ""],
  ["http put :3000/a name=Ada", "http-write local"],
  ["http -f api.acme.test dump@dump.sql", "http-write api.acme.test"],
  ["http api.acme.test X-Token:x count:=1", "http-write api.acme.test"],
  ["http api.acme.test/graphql X-Token:x 'query={ me { id } }'", ""],
])("`%s`: %s", (line, expected) => {
  const box = new Sandbox();
  for (const [path, text] of Object.entries(FILES)) box.write(path, text);
  const [tool, ...args] = commandLine(line).command;
  const { operations = [] } = readCall(
    { tool, args, cwd: box.work, env: box.env },
    realWorld(() => undefined),
  );
  const found = operations.map(
    (each) => `${each.pattern} ${each.target?.local ? "local" : (targetNames(each)[0] ?? null)}`,
  );
  expect(found.join(", ")).toBe(expected);
});

test("the address of a webhook is neither shown nor stored, and a notifier's curl is never asked about", async () => {
  const box = await installed();
  box.script("curl", 'echo "$*" >> ~/sent');
  const notifier = ["curl", "-u", "ada:x", "-d", "waiting", "https://chat.acme.test"];
  box.config({ preset: "recommended", wait_seconds: 0, notify: { command: notifier } });
  await box.install();
  const secret = ["Zq8x", "LmN3", "pT7v", "Rw2k", "Hs5d", "Yb9c"].join("");
  const hooks = [
    "hooks.slack.com/services/T01/B01/",
    "discord.com/api/webhooks/12/",
    "api.telegram.org/bot12:",
    "ntfy.sh/",
    "hooks.zapier.com/hooks/catch/12/",
  ];
  for (const hook of hooks) {
    const { code, err } = await box.sh(`curl -d text=Hi https://${hook}${secret}`, { env: { AI_AGENT: "test" } });
    expect([code, err.includes(secret), hook]).toEqual([75, false, hook]);
  }
  await until(() => box.read("sent").split("\n").length > hooks.length);
  expect(await box.json("pending")).toHaveLength(hooks.length);
  expect((await box.sh(`grep -rl ${secret} ~/.tollgate`)).out).toBe("");
});

test.skipIf(!CAN_ISOLATE || !Bun.which("curl", { PATH: SYSTEM_PATH }))(
  "of the real curl's requests, a server gets only those that read (needs curl and network namespaces)",
  async () => {
    const box = new Sandbox();
    box.config({ preset: "recommended" });
    await isolate(await box.install(), "api.acme.test");
    const server = "Bun.serve({ port: 80, fetch: async (got) => new Response(got.method + (await got.text())) })";
    box.start([process.execPath, "-e", server]);
    const curl = (words: string, stdin?: string) =>
      box.sh(`curl -s ${words} api.acme.test`, { env: { AI_AGENT: "test" }, stdin });
    await until(async () => (await curl("")).out === "GET");
    const query = '{"query": "{ me { id } }"}';
    expect((await curl(`${AUTH} -d @-`, query)).out).toBe(`POST${query}`);
    expect(await curl(`${AUTH} -d @-`, '{"query": "mutation { quit }"}')).toMatchObject({ code: 75, out: "" });
    expect((await box.sh("curl -s -X DELETE api.acme.test")).out).toBe("DELETE");
  },
);
