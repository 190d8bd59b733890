import { expect, test } from "bun:test";
import { maskArguments } from "../../src/recognise/mask";

test.each([
  "fly secrets set DB=§ KEY=§ -a shop",
  "flyctl deploy -t § --access-token § -e A=§ --build-secret § --build-arg=C=§",
  "supabase secrets set STRIPE=§",
  "npx supabase@latest db push -p § --password=§ --db-url postgres://§@db.test/shop",
  "netlify env:set STRIPE § --context production",
  "npx netlify-cli deploy --prod --auth §",
  "ntl api createEnvVars --data §",
  "firebase functions:config:set stripe.key=§ --token §",
  "firebase auth:import users.json --hash-key §",
  "pnpm exec wrangler deploy --var §",
  "wrangler hyperdrive update 1 --connection-string=§ --origin-password §",
  "wrangler secrets-store secret create 1 --value § --remote",
  "gh variable set KEY --body §",
  "gh api repos/acme/shop/hooks -f config[secret]=§ -f encrypted_value=§",
  "npm dist-tag add shop@1.0.0 latest --otp §",
  "vercel rm shop -t §",
  "vercel blob del a.png --rw-token §",
  "vercel env add KEY production §",
])("the secrets of %s are hidden, and nothing else", (line) => {
  const [tool, ...args] = line.replaceAll("§", "hunter2").split(" ");
  expect([tool, ...maskArguments(tool, args)].join(" ")).toBe(line.replaceAll("§", "***"));
});
