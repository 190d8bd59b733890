import { expect, test } from "bun:test";
import { Project, rows } from "../../support/project";

test.each(
  rows({
    "npm-publish": [
      "npm stage publish",
      "npm stage approve 17 --dry-run",
      "npm --option-of-tomorrow value publish",
      "npm_config_dry_run=true NPM_CONFIG_DRY_RUN=false npm publish",
      "npm_config_dry_run=true npm exec --no-dry-run npm publish",
      "npx npm@10 publish",
      "bunx npm publish",
    ],
    "npm-unpublish": [
      "pnpm unpublish shop@1.0.0",
      "pnpm unpublish shop@1.0.0 --dry-run",
      "pnpm unpublish shop@1.0.0 --help false",
    ],
    "pnpm-publish": [
      "pn publish",
      "pnpm pm publish",
      "pnpm with current publish",
      "pnpm recursive publish",
      "pnpm -C packages/web publish",
      "pnpm -rF web publish",
      "pnpm --tag beta publish",
      "pnpm --fetch-retries 3 publish",
      "pnpm stage publish",
      "pnpm stage approve 17",
      "pnpm publish --otp --dry-run",
      "pnpm publish --dry-run false",
      "pnpm publish --dry-run --no-dry",
      "pnpm -r publish --dry-run --config.dry-run=false",
      "npx pnpm publish",
    ],
    "yarn-publish": [
      "yarnpkg publish",
      "yarn --tag publish",
      "yarn --emoji --cwd packages/web publish",
      "yarn publish --non-interactive -h",
      "yarn workspace @acme/web publish",
      "yarn workspace @acme/web npm publish",
      "yarn workspaces foreach -Aj 4 --from web npm publish",
      "yarn --tag beta npm publish",
      "yarn -v workspaces foreach -A npm publish",
      "yarn npm publish -n --no-dry-run",
      "yarn npm stage approve 17",
      "yarn packages/web npm publish",
    ],
    "bun-publish": [
      "bun --cwd=packages/web publish",
      "bun --cwd packages/web publish",
      "bun -- publish",
      "bun publish -r",
      "bun publish --otp -h",
    ],
    "vercel-deploy-prod": [
      "vercel --prod=false",
      "vercel -dy --prod",
      "vercel --prod -v",
      "vercel --prod build",
      "vercel --yes ls --prod",
      "vercel storage --prod",
      "vercel --target preview --prod",
      "vercel -t ls --prod",
      "vercel deploy init --target production",
      "vercel deploy continue --id dpl_1",
      "vercel promote --timeout 1m dpl_1",
      "vercel redeploy dpl_1 --target preview",
      "vercel rr approve --dpl dpl_1",
      "npm exec -- vercel --prod",
      "npm x vercel@latest promote dpl_1",
      "npx -p vercel vc --prod",
      "npx 'vercel@>=60 <70' --prod",
      "npx --no-install vercel --prod",
      "npx --registry http://127.0.0.1 vercel --prod",
      "npx deployer@npm:vercel@64 --prod",
      "npx ./node_modules/.bin/vercel --prod",
      "pnpx vercel --prod",
      "pnpm exec -- vercel --prod",
      "pnpm --package vercel dlx vc --prod",
      "pnpm vercel --prod",
      "pnpm -F web vercel --prod",
      "yarn vercel --prod",
      "yarn run vercel deploy -- --prod",
      "yarn exec vercel --prod",
      "yarn dlx -p vercel vc --prod",
      "yarn workspace @acme/web vercel --prod",
      "bun vercel --prod",
      "bun run vercel --prod",
      "bun --bun x vercel --prod",
      "bunx -p vercel vc --prod",
    ],
    "vercel-env": ["vercel env add A production --value -h", "vercel env run -- node --help"],
    "vercel-domains": ["vercel -S acme domains buy acme.test"],
    passes: [
      "npm",
      "npm install publish",
      "npm run publish",
      "npm stage list",
      "npm exec vercel --prod",
      "npm exec npm publish --dry-run",
      "npx prettier vercel --prod",
      "pnpm add vercel --prod",
      "pnpm publish --help",
      "pnpm --filter publish build",
      "pnpm -w blog publish",
      "pnpm --silent blog publish",
      "pnpm stage list",
      "yarn",
      "yarn add publish",
      "yarn run publish",
      "yarn -s blog publish",
      "yarn publish --help",
      "yarn npm info publish",
      "yarn -n npm publish",
      "yarn workspace publish build",
      "yarn workspaces foreach -An npm publish",
      "bun publish --dry-run",
      "bun -h publish",
      "bun --filter web publish",
      "bun test publish",
      "bun add vercel --prod",
      "vercel",
      "vercel --prod --help",
      "vercel --target staging",
      "vercel -d --scope acme build --prod",
      "vercel pull --environment production",
      "vercel rollback",
      "vercel rr inspect",
      "vercel env",
      "vercel env --project shop ls",
      "vercel domains price acme.test",
    ],
  }),
)("%s gets the pattern %p", (line, pattern) => {
  expect(new Project().pattern(line)).toBe(pattern);
});

test.each([
  ["npm publish", "shop@1.0.0 in ."],
  ["npm publish ./packages/web", "@acme/web@2.0.0 in packages/web"],
  ["npm publish shop.tgz", "shop.tgz in ."],
  ["npm --prefix packages/web publish", "@acme/web@2.0.0 in packages/web"],
  ["npm publish -w packages/web", "@acme/web@2.0.0 in packages/web"],
  ["npm unpublish shop@0.9.0", "shop@0.9.0 in ."],
  ["pnpm -r publish", "shop@1.0.0, @acme/web@2.0.0 in ."],
  ["pnpm -F web publish", "@acme/web@2.0.0 in packages/web"],
  ["yarn publish --cwd packages/web", "@acme/web@2.0.0 in packages/web"],
  ["bun publish -F @acme/*", "@acme/web@2.0.0 in packages/web"],
  ["vercel packages/web --prod", "storefront in packages/web"],
  ["vercel --cwd packages/web env rm A", "storefront in packages/web"],
  ["vercel --prod --project other", "other in ."],
])("%s acts on %s", (line, target) => {
  const project = new Project();
  project.write("work/packages/web/.vercel/project.json", '{"projectName": "storefront"}');
  expect(project.target(line)).toBe(target);
});

test("pnpm's approval covers the npm that it starts", () => {
  const project = new Project();
  expect(project.reading("pnpm publish").operations[0].includes).toEqual(["npm-publish"]);
  expect(project.reading("pnpm unpublish shop").operations[0].includes).toEqual(["npm-unpublish"]);
});

test.each([
  ["npm", "-w", "npm-publish"],
  ["pnpm", "-F", "pnpm-publish"],
  ["yarn", "--registry", "yarn-publish"],
  ["cargo", "--config", "cargo-publish"],
])("%s is read to the end of 100,000 arguments", (tool, option, pattern) => {
  const options = Array(50_000).fill([option, "web"]).flat();
  expect(new Project().pattern([tool, ...options, "publish"])).toBe(pattern);
});

test("prefixes without end lead to a question", () => {
  const project = new Project();
  expect(project.pattern(["pnpm", ...Array(10_000).fill("m"), "list"])).toBe("pnpm-publish");
  expect(project.pattern(["yarn", ...Array(10_000).fill("workspace"), "list"])).toBe("yarn-publish");
});
