import { expect, test } from "bun:test";
import { briefCommand } from "../../src/cli/brief-command";

test.each([
  ["ssh web uptime", "web", "ssh web uptime"],
  ["kubectl --context staging delete ns shop", "staging", "kubectl … delete ns shop"],
  ["kubectl --context=staging delete ns shop", "staging", "kubectl … delete ns shop"],
  ["ssh deploy@web.acme.test systemctl restart shop", "web.acme.test", "ssh … systemctl restart shop"],
  ["psql postgres://***@db.acme.test/shop -c truncate", "db.acme.test/shop", "psql … -c truncate"],
  ["kubectl delete deployment web-staging-2", "staging", "kubectl delete deployment web…"],
  ["gh issue close \x1b[2J", "staging", "gh issue close \\x1b[2J"],
])("in 30 columns, %j on %s is %j", (line, target, brief) => {
  const [binary, ...args] = line.split(" ");
  expect(briefCommand({ binary, args }, [target], 30)).toBe(brief);
});
