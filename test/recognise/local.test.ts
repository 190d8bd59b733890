import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { realWorld } from "../../src/recognise/real-world";
import { addressOfUrl, localityOf } from "../../src/recognise/targets/local";
import { Sandbox } from "../support/sandbox";

const running = (commands: string[], listeners: string[] = []) => ({
  ...realWorld(() => undefined),
  processes: () => commands.map((command, index) => ({ pid: index + 1, command })),
  listeners: () => listeners,
});
const isLocal = (address, world = running(["init"]), cwd = "/") => localityOf(address, cwd, world).local ?? false;

test.each(
  "localhost LOCALHOST. shop.localhost 127.0.0.1 127.9.9.9 127.1 0.0.0.0 ::1 [::1] ::ffff:127.0.0.1 host.docker.internal /tmp/mysql.sock".split(
    " ",
  ),
)("%s is local", (host) => expect(isLocal({ host })).toBe(true));

test.each("db.acme.test db 10.0.0.5 localhost.acme.test 127.0.0.1.acme.test notlocalhost db@localhost".split(" "))(
  "%s is not local",
  (host) => expect(isLocal({ host })).toBe(false),
);

test("a web address has the port of its scheme, and its user name is no host", () => {
  expect(addressOfUrl("https://localhost@api.acme.test/v1")).toEqual({ host: "api.acme.test", port: 443 });
  expect(addressOfUrl("nothing")).toBeUndefined();
});

test("the project's compose services are local, but not those of its production file", () => {
  const box = new Sandbox().withRepository();
  box.write("work/compose.yaml", "services:\n  db:\n    container_name: shop-db\n");
  box.write("work/docker-compose.prod.yml", "services:\n  ledger: {}\n");
  const local = ["db", "shop-db", "ledger"].map((host) => isLocal({ host }, undefined, join(box.work, "api")));
  expect(local).toEqual([true, true, false]);
});

test.each([
  "ssh -N -L 5433:db.internal:5432 bastion",
  "/usr/bin/ssh -fNL5433:localhost:5432 bastion",
  "ssh -L 127.0.0.1:5433:db:5432 bastion",
  "ssh -o LocalForward=5433 db:5432 bastion",
  "/bin/bash /opt/bin/ssh -L 5433:db:5432 bastion",
  "kubectl -n shop port-forward svc/db 5433:5432",
  "kubectl port-forward pod/db 5433",
  "./cloud-sql-proxy --port 5433 shop:eu:db",
  "cloud_sql_proxy -instances=shop:eu:db=tcp:5433",
  "flyctl proxy 5433:5432 -a db",
  'aws ssm start-session --target i-1 --parameters {"portNumber":["5432"],"localPortNumber":["5433"]}',
  "tsh proxy db --tunnel --port 5433 shop",
  "cloudflared access tcp --hostname db.acme.test --url localhost:5433",
])("`%s` holds its own port and no other", (command) => {
  const world = running(["init", command]);
  expect([5433, 5432].map((port) => isLocal({ host: "localhost", port }, world))).toEqual([false, true]);
});

test("a tunnel that a config file sets up is found by the port that its process listens on", () => {
  const address = { host: "localhost", port: 5432 };
  expect(isLocal(address, running(["ssh bastion"], ["5432"]))).toBe(false);
  expect(isLocal(address, running(["postgres -D data", "less ssh"], ["5432"]))).toBe(true);
  expect(isLocal(address, running(["ssh: /Users/ada/.colima/_lima/colima/ssh.sock [mux]"], ["5432"]))).toBe(true);
});

test("a socket in a proxy's directory is not local", () => {
  const world = running(["cloud-sql-proxy --unix-socket /cloudsql shop:eu:db"]);
  expect(isLocal({ host: "/cloudsql/shop:eu:db/.s.PGSQL.5432" }, world)).toBe(false);
  expect(isLocal({ host: "/tmp/.s.PGSQL.5432" }, world)).toBe(true);
});

test("a tunnel's socket is not local under another spelling of its path", () => {
  const box = new Sandbox();
  const socket = box.write("sockets/db", "");
  symlinkSync(join(box.root, "sockets"), join(box.root, "link"));
  const world = running([`ssh -L ${socket}:db.acme.test:5432 bastion`]);
  const spellings = ["sockets//db", "link/db", "sockets/other"];
  expect(spellings.map((path) => isLocal({ host: `${box.root}/${path}` }, world))).toEqual([false, false, true]);
});

test("where processes cannot be listed, a database is local only on its default port", () => {
  const local = [5432, 5433].map((port) => isLocal({ host: "localhost", port, defaultPort: 5432 }, running([])));
  expect(local).toEqual([true, false]);
  expect(isLocal({ host: "localhost", port: 3000 }, running([]))).toBe(true);
});

for (const table of ["", "ps"]) {
  test.skipIf(table === "ps" && !Bun.which("lsof"))(
    `the ports and sockets of a real process are listed ${table ? "by lsof (needs lsof)" : "as usual"}`,
    async () => {
      const box = new Sandbox();
      const unix = join(box.root, "db.sock");
      using port = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
      using _socket = Bun.listen({ unix, socket: { data() {} } });
      const source = join(import.meta.dir, "../../src/os/listeners");
      const script = `console.log(JSON.stringify(require("${source}").listenersOf(${process.pid})))`;
      const { out } = await box.run([process.execPath, "-e", script], { env: { TOLLGATE_PROCESS_TABLE: table } });
      expect(JSON.parse(out)).toEqual(expect.arrayContaining([String(port.port), unix]));
    },
  );
}
