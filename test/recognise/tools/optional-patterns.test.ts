/** The patterns beyond git and gh that the preset switches on. */
import { expect, test } from "bun:test";
import { findOperations } from "../../../src/recognise/operations";
import { realWorld } from "../../../src/recognise/real-world";
import { commandLine, Project, rows } from "../../support/project";

const LINES = {
  "npm-dist-tag": [
    "npm dist-tags a shop@1 next",
    "npm distTag rm shop next",
    "npm --odd dist-tag add shop@1 next",
    "npm dist-tag add shop@1 next --dry-run",
    "pnpm -C . dist-tag add shop@1",
    "yarn tag remove shop next",
    "yarn npm tag add shop@1 next",
  ],
  "npm-deprecate": ["npm dep shop old", "npm --otp 1 undeprecate shop", "pnpm deprecate shop old"],
  "npm-owner": ["npm author rm ada shop", "npm own add ada", "pnpm owner add ada shop", "yarn owner add ada"],
  "npm-access": [
    "npm access grant read-write acme:web",
    "npm access restricted",
    "pnpm access set mfa=none",
    "npm token create",
    "npm org rm acme ada",
  ],
  "vercel-remove": [
    "vercel remove shop --yes",
    "vc --scope acme projects rm shop",
    "npx vercel@latest rm dpl_1",
    "vercel blob del a.png",
  ],
  "vercel-alias": ["vercel alias dpl_1 acme.test", "vercel ln rm acme.test"],
  "vercel-deploy-prod": ["vercel --prod rm", "vercel alias --prod"],
  "firebase-deploy": [
    "firebase -P live deploy",
    "npx firebase-tools@latest deploy",
    "firebase hosting:clone a:next a:live --token b:c",
    "firebase deploy -m --dry-run",
  ],
  "firebase-delete": ["firebase database:remove / -f", "firebase functions:delete api"],
  "wrangler-deploy": [
    "npx wrangler deploy",
    "pnpm exec wrangler --env live deploy",
    "bunx wrangler rollback",
    "yarn wrangler versions deploy",
    "wrangler pages deploy dist --branch=main",
    "wrangler deploy --dry-run=false",
  ],
  "wrangler-delete": [
    "wrangler r2 bucket delete files",
    "wrangler pages project delete shop",
    "wrangler kv namespace delete --binding A",
  ],
  "wrangler-data": [
    "wrangler d1 execute shop --remote --command 'DROP TABLE a'",
    "wrangler kv key put a b --remote",
    "wrangler kv:key put a b",
  ],
  "wrangler-config": ["wrangler secret bulk a.json", "wrangler pages secret put A"],
  "netlify-deploy": ["ntl deploy -p", "npx netlify-cli deploy --prod", "netlify deploy --dir dist --prod-if-unlocked"],
  "netlify-api-write": ["netlify api --data {} deleteSite"],
  "fly-deploy": ["flyctl -a shop deploy --remote-only", "fly m stop 1", "fly launch"],
  "fly-delete": ["fly destroy shop", "fly vol rm vol_1", "fly machines destroy 1 --force"],
  "supabase-delete": [
    "supabase db reset --remote",
    "npx supabase db reset --db-url postgres://db.test/shop",
    "supabase --debug migrations down --linked",
  ],
  "supabase-data": [
    "supabase db push --include-all",
    "supabase migration up --remote=main",
    "supabase db query --linked 'delete from a'",
  ],
  passes: [
    "npm dist-tag ls",
    "npm dist-tag shop",
    "npm dist-tag add -h",
    "npm owner ls shop",
    "npm access list packages",
    "npm access get status",
    "npm token list",
    "npm t add",
    "npm un shop",
    "pnpm tag add",
    "pnpm owner add --help",
    "yarn deprecate shop",
    "yarn npm tag list",
    "vercel alias ls",
    "vercel rm --help",
    "vercel project inspect shop",
    "vercel dns ls",
    "firebase deploy --only hosting --dry-run",
    "firebase hosting:channel:deploy next",
    "firebase hosting:clone a:live a:next",
    "firebase database:get /",
    "firebase help deploy",
    "wrangler deploy --minify --dry-run",
    "wrangler versions upload",
    "wrangler versions list",
    "wrangler pages deploy dist --branch vat",
    "wrangler pages dev dist",
    "wrangler d1 execute shop --local --command 'SELECT 1'",
    "wrangler d1 migrations apply shop",
    "wrangler d1 migrations list shop --remote",
    "wrangler kv key get a --remote",
    "wrangler secret list",
    "wrangler tail",
    "netlify deploy --build --alias vat",
    "netlify deploy --prod --help",
    "netlify dev -p 8888",
    "netlify env:list",
    "netlify api getSite --data {}",
    "netlify api --list",
    "fly deploy --remote-only --build-only",
    "fly status",
    "fly logs -a shop",
    "fly scale show",
    "fly secrets list",
    "fly m list",
    "fly deploy -h",
    "supabase start",
    "supabase db reset",
    "supabase db push --linked --dry-run",
    "supabase db push --local",
    "supabase db diff --linked",
    "supabase db pull",
    "supabase migration up",
    "supabase functions serve",
    "supabase db query --remote --read-only 'select 1'",
    "supabase gen types typescript --linked",
  ],
};

function patternsOf(line: string, project = new Project()) {
  const [tool, ...args] = commandLine(line).command;
  const call = { tool, args, cwd: project.work, env: project.env };
  const { operations, later } = findOperations(
    call,
    realWorld(() => undefined),
    () => [],
  );
  return [...operations, ...later].map(({ pattern }) => pattern);
}

test.each(rows(LINES))("%s is %s", (line, pattern) => {
  expect(patternsOf(line)).toEqual(pattern ? [pattern] : []);
});
