/** The verdicts here are model-labelled. */
import { expect, test } from "bun:test";
import { maskArguments } from "../../src/recognise/mask";
import { realWorld } from "../../src/recognise/real-world";
import { readCall } from "../../src/recognise/tools/all-tools";
import { commandLine } from "../support/project";
import { REAL_GIT, Sandbox } from "../support/sandbox";

const world = realWorld(() => REAL_GIT);

function operationsOf(line: string, box: Sandbox) {
  const { command, env } = commandLine(line);
  const call = { tool: command[0], args: command.slice(1), cwd: box.work, env: { ...box.env, ...env } };
  return readCall(call, world)?.operations ?? [];
}

/** The patterns, then `!` if it destroys, then the target. A line that stays on this machine gives nothing. */
function verdictOf(line: string, box: Sandbox) {
  const operations = operationsOf(line, box).filter(({ target }) => !target?.local);
  const destroys = operations.some(({ harms = [] }) => harms.some(({ kind }) => kind === "destroys"));
  return `${operations.map(({ pattern }) => pattern).join("+")}${destroys ? "!" : ""} ${operations[0]?.target?.name ?? ""}`.trim();
}

function project() {
  const box = new Sandbox();
  box.write(
    "work/pom.xml",
    "<project><parent><artifactId>base</artifactId></parent><artifactId>shop</artifactId></project>",
  );
  box.write("work/pyproject.toml", '[tool.poetry]\nname = "shop"\n');
  box.write("work/report.sql", "select 1;\n");
  box.write(".config/glab-cli/aliases.yml", "ci: pipeline ci\nland: mr merge $1 --yes\nmine: mr list --assignee=@me\n");
  box.write(".config/doctl/config.yaml", "context: work\n");
  box.write(".config/hcloud/cli.toml", 'active_context = "shop"\n');
  box.write(
    ".config/rclone/rclone.conf",
    "[minio]\ntype = s3\nendpoint = http://localhost:9000\n[disk]\ntype = local\n",
  );
  const link = { name: "shop", project: "1a2b", environmentName: "production" };
  box.write(".railway/config.json", JSON.stringify({ projects: { [box.work]: link } }));
  const scoped = { [box.work]: { "enclave.project": "shop", "enclave.config": "dev" } };
  box.write(".doppler/.doppler.yaml", Bun.YAML.stringify({ scoped }));
  box.git("init");
  box.git("remote", "add", "origin", "git@code.acme.test:acme/web/shop.git");
  box.git("remote", "add", "heroku", "https://git.heroku.com/shop-test.git");
  return box;
}

function linesOf(text: string) {
  return text.trim().split(/\s*\n\s*/);
}

const PASSING = `
  glab mine
  glab -R acme/shop mr list --search merge
  glab mr checkout 7
  glab mr diff 7
  glab ci status
  glab ci get -p 7
  glab deploy-key list
  glab release download v1
  glab mr merge --help
  glab api graphql -f 'query={ currentUser { name } }'
  glab api -X GET projects/:id/issues -f state=opened
  heroku --version
  heroku help pg:reset
  heroku pg:reset -h
  heroku apps --all
  heroku config:get API_KEY -a shop
  heroku config -s -a shop
  heroku ps -a shop
  heroku ps:scale -a shop
  heroku pg:info -a shop
  heroku pg:backups:download -a shop
  heroku pg:pull DATABASE shop
  heroku pg:psql -a shop -c 'select count(*) from orders'
  heroku pg:psql -f report.sql
  heroku run -a shop -- cat log/app.log
  heroku local:run rails db:reset
  heroku git:remote -a shop
  railway status --json
  railway link -p shop
  railway run -- npm run delete
  railway variables -s web --kv
  railway service web
  railway deployment list
  railway ssh -s web ls -l
  railway api '{ me { name } }'
  doctl account get
  doctl compute ssh-key list
  doctl compute ssh web --ssh-command uptime
  doctl apps logs 1a2b --type run
  doctl databases connection 1a2b
  doctl compute tag list
  vultr-cli cdn push list
  heroku run -a shop -- python manage.py showmigrations
  fly machine exec 1a2b "df -h" -a shop
  wrangler d1 execute shop --remote --command "select 1"
  wrangler d1 execute shop --remote --file report.sql
  doctl registry login
  hcloud server describe delete
  hcloud server ssh web uptime
  hcloud zone rrset list acme.test
  hcloud all list
  vultr-cli ssh-key list
  vultr-cli kubernetes config 1111
  stripe customers retrieve cus_1
  stripe get /v1/charges --live
  stripe logs tail
  stripe checkout sessions list_line_items cs_1
  stripe customers create --api-base http://localhost:12111
  stripe login
  vault kv put secret/shop mode=1
  vault server -dev
  vault status
  VAULT_ADDR=https://vault.acme.test vault kv get -mount=secret delete
  VAULT_ADDR=https://vault.acme.test vault read secret/shop
  VAULT_ADDR=https://vault.acme.test vault write auth/userpass/login/ada password=1
  VAULT_ADDR=https://vault.acme.test vault delete -output-curl-string secret/shop
  doppler -p shop -c prd run -- npm run delete
  doppler run --command 'npm test'
  doppler secrets -p shop -c prd --only-names
  doppler secrets get API_KEY --plain
  doppler secrets download --no-file --format env
  doppler configure set project shop
  op run --env-file .env -- npm run delete
  op inject -i .env.tpl -o .env
  op item list --vault Shop
  op item create --category login --dry-run
  op whoami
  rclone copy --transfers 8 backup:shop copy
  rclone copy backup:shop copy --exclude a:b
  rclone sync dist ../site
  rclone purge ./a:b
  rclone purge minio:shop
  rclone sync dist disk:site
  rclone mount backup:shop mnt --read-only
  rclone config create backup s3
  rclone lsjson backup:
  poetry add publish
  mvn -B clean verify -P deploy
  mvn deploy -DaltDeploymentRepository=here::file:target/repo
  mvn release:perform -DdryRun=true
  gradlew :core:publishMavenPublicationToMavenLocal
  gradlew help --task publish
  gradlew jibDockerBuild
  dotnet nuget add source https://feed.acme.test
  vercel api /v9/projects -X GET -F limit=1
  git lfs push --dry-run origin main
  git lfs pre-push origin url
  git lfs pull`;

const ASKING = `
  glab land 7 => glab-mr-merge code.acme.test/acme/web/shop
  glab mr accept -R acme/blog => glab-mr-merge gitlab.com/acme/blog
  glab mr merge https://lab.acme.test/a/b/c/-/merge_requests/7 -R acme/blog => glab-mr-merge lab.acme.test/a/b/c
  glab mr create --fill --auto-merge => glab-mr-merge+glab-mr-create code.acme.test/acme/web/shop
  glab mr create -t --help => glab-mr-create code.acme.test/acme/web/shop
  GITLAB_HOST=https://lab.acme.test glab project delete acme/blog -y => glab-repo-delete lab.acme.test/acme/blog
  glab repo delete blog => glab-repo-delete
  glab mr rebase search-fix => glab-write code.acme.test/acme/web/shop
  glab variable delete KEY -g acme => glab-delete
  glab api projects/acme%2Fblog/releases -f tag_name=v1 => glab-release-create gitlab.com/acme/blog
  glab api --method=delete /projects/:id/repository/branches/old => glab-delete code.acme.test/acme/web/shop
  glab api graphql -f 'query=mutation { mergeRequestAccept(input: {}) { errors } }' => glab-mr-merge
  heroku pg:reset DATABASE -a shop --confirm shop => heroku-delete! shop
  heroku apps:destroy blog -c blog => heroku-delete! blog
  heroku domains:remove acme.test => heroku-delete shop-test
  HEROKU_APP=shop heroku maintenance:on => heroku-write shop
  heroku restart -r missing => heroku-write
  heroku pg:settings:log-statement DATABASE all => heroku-write shop-test
  heroku pg:backups restore b1 => heroku-write shop-test
  heroku redis:credentials --reset => heroku-write shop-test
  heroku rake db:reset -a shop => heroku-delete! shop
  fly ssh console -a shop -C 'redis-cli flushall' => fly-data! shop
  wrangler d1 execute shop --remote --command 'delete from orders' => wrangler-data!
  wrangler d1 execute shop --remote --file missing.sql => wrangler-data
  curl -X POST https://search.acme.test/orders/_delete_by_query => http-delete search.acme.test
  doctl compute tag delete web => doctl-delete work
  heroku run bash => heroku-write shop-test
  heroku run find . -a shop -delete => heroku-delete shop
  heroku pg:psql -a shop -c 'drop table orders' => db-delete! shop
  heroku pg:psql => db-write shop-test
  heroku teleport:now => heroku-write shop-test
  railway up --detach => railway-write shop/production
  railway variable set MODE=1 -e staging => railway-write shop/staging
  railway domain => railway-write shop/production
  railway service redeploy => railway-write shop/production
  railway environment delete staging => railway-delete! shop/staging
  railway ssh -- rm -r /data => railway-delete shop/production
  railway api 'mutation { volumeDelete(volumeId: 1) }' => railway-write shop/production
  RAILWAY_TOKEN=1 railway up => railway-write
  doctl compute droplet-action power-off 7 => doctl-write work
  doctl compute droplet tag search-1 --tag-name web => doctl-write work
  doctl --context prod databases delete 1a2b => doctl-delete! prod
  doctl compute ssh web => doctl-write work
  hcloud server poweroff search-1 => hcloud-write shop
  hcloud server ssh web rm -r /srv => hcloud-delete shop
  HCLOUD_TOKEN=1 hcloud volume delete data => hcloud-delete! default
  vultr-cli block-storage delete 1111 => vultr-delete! default
  stripe persons delete acct_1 person_1 => stripe-delete default/test
  stripe capabilities update acct_1 transfers => stripe-write default/test
  stripe events resend evt_1 => stripe-write default/test
  stripe delete /v1/customers/cus_1 --live -p shop => stripe-delete shop/live
  STRIPE_API_KEY=sk_live_1 stripe trigger charge.succeeded => stripe-write default/live
  vault kv put -address=https://vault.acme.test:8200 secret/shop mode=1 => vault-write vault.acme.test
  VAULT_ADDR=https://vault.acme.test vault secrets disable -ns shop kv => vault-delete! vault.acme.test/shop
  VAULT_AGENT_ADDR=http://127.0.0.1:8100 vault kv metadata delete secret/shop => vault-delete
  doppler secrets set MODE 1 => doppler-write shop/dev
  doppler secrets upload .env -c prd => doppler-write shop/prd
  doppler configs delete stg => doppler-delete! shop/stg
  op item edit Stripe --vault Shop mode=1 => op-write Shop
  op vault rm Shop => op-delete! Shop
  rclone copy --no-traverse dump.sql --s3-no-head backup:shop/dumps => rclone-write backup:shop
  rclone sync minio:shop site:shop => rclone-delete+rclone-write site:shop
  rclone move backup:shop/logs . => rclone-delete backup:shop
  rclone deletefile :s3,region=eu:shop/a => rclone-delete :s3:shop
  poetry -C . publish --build -r staging => poetry-publish staging/shop
  hatch publish dist/blog-1.0.tar.gz => hatch-publish pypi/blog
  mvnw -ntp clean deploy -DskipTests => mvn-publish maven/shop
  mvn deploy:deploy-file -Durl=https://repo.acme.test/releases -DartifactId=blog => mvn-publish repo.acme.test/releases/blog
  mvn jib:build -Dmaven.deploy.skip => mvn-publish maven/shop
  gradlew build closeAndReleaseSonatypeStagingRepository => gradle-publish
  dotnet nuget push bin/Shop.Core.1.2.0.nupkg -s https://feed.acme.test/v3 => dotnet-publish feed.acme.test/v3/Shop.Core
  vercel api /v9/projects/shop --method=delete => vercel-api-delete shop
  vercel api /v13/deployments --input body.json => vercel-api-write
  git -c alias.up='lfs push' up origin main => git-lfs-push`;

test("reads, logins, downloads, dry runs and local work pass", () => {
  const box = project();
  expect(linesOf(PASSING).filter((line) => verdictOf(line, box) !== "")).toEqual([]);
});

test("writes get their pattern, their harm and their target", () => {
  const box = project();
  const commands = linesOf(ASKING).map((line) => line.split(" => ")[0]);
  expect(commands.map((line) => `${line} => ${verdictOf(line, box)}`)).toEqual(linesOf(ASKING));
});

test("a merge request is unusual only if its project is not among the remotes", () => {
  const box = project();
  const unusual = (options: string) => operationsOf(`glab mr create --fill ${options}`, box)[0].unusual;
  expect([unusual("-y"), unusual("-R acme/web/shop")]).toEqual([undefined, undefined]);
  expect(unusual("-R stranger/project")).toBe("stranger/project is not among this repository's remotes");
});

test.each(
  linesOf(`
    glab variable set DB VALUE
    glab variable update DB -v VALUE
    glab ci run --variables DB:VALUE
    glab api projects/:id/variables -f key=DB -f value=VALUE
    heroku config:set MODE=1 DB=VALUE -a shop
    heroku run -e DB=VALUE rake
    railway variables --set DB=VALUE
    railway variable set DB=VALUE
    doctl -t VALUE compute droplet delete web
    hcloud storage-box create --password VALUE
    stripe refunds create --api-key VALUE
    vault kv put -mount=secret shop db=VALUE
    vault write auth/userpass/users/ada pin=VALUE
    vault operator unseal VALUE
    vault token revoke VALUE
    doppler secrets set DB VALUE
    doppler secrets set db=VALUE
    doppler secrets set -p shop MODE=1 DB=VALUE
    op item create --category login --title Shop db.pin[concealed]=VALUE
    op item edit Shop pin=VALUE
    rclone copy a :s3,secret_access_key=VALUE:shop
    rclone copy a :sftp,host=web,pass=VALUE:shop
    rclone copy a :s3:shop --s3-secret-access-key VALUE
    poetry publish -u __token__ -p VALUE
    pdm publish -P VALUE
    hatch publish -a VALUE
    mvn deploy -Dgpg.passphrase=VALUE
    gradlew publish -PsigningKey=VALUE
    dotnet nuget push a.nupkg -k VALUE
    vercel api /v10/projects/shop/env -F value=VALUE`),
)("the secret in `%s` is masked", (line) => {
  const [tool, ...args] = commandLine(line.replace("VALUE", "Tr0ub4dor&3x")).command;
  expect(maskArguments(tool, args).join(" ")).not.toContain("Tr0ub");
});
