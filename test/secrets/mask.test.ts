import { expect, test } from "bun:test";
import { maskText, maskWords } from "../../src/secrets/mask";

const SECRETS = ["hunter2", ["Zq7xK9", "mW2pL4", "vN8r"].join("")];

/** Words are separated by spaces, and `«…»` is one word. */
const wordsOf = (line: string) => [...line.matchAll(/«(.*?)»|\S+/gs)].map(([word, quoted]) => quoted ?? word);

const LEAKS = [
  "helm upgrade --install shop ./c --set stripe.secretKey=§",
  "helm upgrade shop ./c --set-string db.pass=§ --set=conn=§ --set replicas=2,mail.login=§,image.tag=v2",
  'helm upgrade shop ./c --set-json db={"password":"§"} --set env[0].value=§',
  "terraform apply -var access_key=§ -var=db_pwd=§ -backend-config=conn=§",
  "docker buildx build --push --build-arg RAILS_MASTER_KEY=§ --build-arg=X=§ -eY=§ .",
  "kubectl set env deploy/web DB_PASS=§ «PHRASE=two words §» «B=it's§»",
  "kubectl run x --image=mysql -- mysql -uroot -p§",
  "kubectl exec db -- /usr/bin/mysqldump -p§ shop",
  "kubectl exec cache -- redis-cli -a § ping",
  'kubectl patch secret s -p {"stringData":{"password":"§","other":"§"}}',
  'kubectl patch secret s --type=json -p [{"op":"add","path":"/data/x","value":"§"}]',
  "kubectl patch secret s -p «stringData:\n  password: §»",
  "gh issue create --title T --body «use sk_live_§ here»",
  "gh pr comment 4 --body «run with DB_PASSWORD=§»",
  "gh pr comment 4 --body «export STRIPE='§' and then MAIL = \"§\"»",
  "gh pr comment 4 --body «the password is §, and the token: §»",
  "gh workflow run d.yml -f deploy_key=§ -fother=§ --raw-field=third=§",
  "gh api repos/acme/shop/hooks -f config[secret]=§ -f encrypted_value=§ -H «Authorization: token §»",
  'cargo publish --config «registry.token = "§"»',
  "wrangler kv key put API_KEY § --remote --binding B",
  'netlify api createEnvVars -d {"value":"§"}',
  "supabase db push --db-url postgresql://postgres:ab/§@db.acme.test:5432/postgres",
  "psql postgres://app:a@b#§@db.acme.test/shop postgres://app:12/§@db/shop redis://:§@cache",
  "psql «host=db.acme.test password=§ dbname=shop»",
  "psql -c «alter role app with password '§'» -c «create user a encrypted password 'it''s §'»",
  "psql -c «update users set api_key = '§' where id = 1» -c «insert into users (name, password) values ('a', '§')»",
  "mysql -e «create user a identified by '§'; alter user a identified with sha2 by '§'; set password for a = '§'»",
  'mongosh --eval «db.createUser({user: "a", pwd: "§"}); db.auth("a", "§")»',
  "redis-cli config set requirepass §",
  "redis-cli hset user:1 password §",
  "psql -c «insert into settings values ('smtp_password', '§')» -c «update settings set value='§' where key='api_key'»",
  "ssh web «echo § | sudo -S reboot» «echo 'app:§' | sudo chpasswd» «printf %s § | docker login -u a --password-stdin»",
  "ssh web «htpasswd -bc users app § && reboot»",
  "sqlcmd -S db -P § «Server=db;User Id=sa;Password=§;»",
  "migrate -database app:§@tcp(db:3306)/shop up",
  "git -c «credential.helper=!f() { echo username=x; echo password=§; }; f» push origin main",
  "git -c «http.extraHeader=Authorization: Basic §» push https://§@github.com/acme/shop",
  "curl -u app:§ -H «X-Api-Key: §» -H «Cookie: a=1; b=§» https://api.acme.test/v1?access_token=§&page=2",
  'curl -d user=a&password=§ --data «{"client_secret": "§"}» https://hooks.slack.com/services/T1/B1/§',
  "ssh web «cd /srv && API=§ ./deploy --token § && mysql -p§ && docker login -u a -p '§'»",
  'ssh web «sh -c "curl -u a:§ -d {\\"password\\":\\"§\\"} x"»',
  "aws secretsmanager put-secret-value --secret-id shop --secret-string §",
  "aws rds modify-db-instance --master-user-password § --environment Variables={A=§,B=§}",
  "gh issue create --body «API key: § and **Token**: `§`, or log in with password § please\nDB_URL: §»",
  "psql -c «alter system set app.jwt_secret to '§'» -c «select vault.create_secret('§')»",
  'curl -sSu app:§ -d <password>§</password> -d {"pin":"§","credentials":{"a":"x}y","b":"§"}} --value §',
  "npm publish --otp § --//registry.acme.test/:_authToken=§",
];

test.each(LEAKS)("hides the secrets of %s", (line) => {
  for (const secret of SECRETS) {
    const masked = maskWords(wordsOf(line.replaceAll("§", secret)));
    expect(masked.join(" ")).not.toContain(secret);
    expect(maskWords(masked)).toEqual(masked);
  }
});

test.each([
  "git push --force-with-lease=main:0123abc origin fix-auth:main HEAD:refs/heads/token -o ci.skip",
  "git -c core.hooksPath=/dev/null -c alias.p=push -c push.default=current push ssh://git@github.com/acme/shop",
  "git push -o $DEPLOY_KEY git@github.com:acme/shop.git main",
  "kubectl set image deploy/web web=ghcr.io/acme/web:3f2a1bc proxy=nginx:1.25 -l app=web",
  "helm upgrade shop ./c --set image.tag=3f2a1bc,replicas=3 --set ingress.enabled=true --timeout=5m",
  "docker push acme/web:v2@sha256:0123 --build-arg NODE_ENV=production --password-stdin acme",
  "npm publish --registry=https://npm.acme.test:8443/@acme/shop --tag beta",
  "gh api repos/acme/shop/issues?per_page=100 -f «title=Fix the login» -f state=closed",
  "gh secret delete API_KEY --repo acme/shop",
  "ssh -p 2222 web «RAILS_ENV=production bin/rails db:migrate»",
  "mysql -p shop -e «update users set plan='free' where id=4»",
  "aws s3api delete-object --key reports/a.csv --secret-id shop",
  'kubectl patch deploy web -p {"spec":{"replicas":3,"strategy":{"type":"Recreate"}}}',
])("leaves %s readable", (line) => {
  expect(maskWords(wordsOf(line))).toEqual(wordsOf(line));
});

test.each([
  ["auth: refresh the token when it expires", "auth: refresh the token when it expires"],
  ["Rotate API_KEY after the password is changed", "Rotate API_KEY after the password is changed"],
  ["Move the token to config.v2.json", "Move the token to config.v2.json"],
  [`Try ${SECRETS[1]} on cus_${SECRETS[1]}`, `Try *** on cus_${SECRETS[1]}`],
  ["Use Bearer tokens", "Use Bearer tokens"],
  ["Set DB_PASS=hunter2 for now", "Set DB_PASS=*** for now"],
  ["postgres://app:a/b@c@db.acme.test/shop", "postgres://***@db.acme.test/shop"],
  ["https://a:b@acme.test/?to=a@b.test", "https://***@acme.test/?to=***"],
  [`Add ${"gsk"}_${"aB3d".repeat(13)}.`, "Add ***."],
])("the text %s becomes %s", (text, masked) => {
  expect(maskText(text)).toBe(masked);
});

test.each([
  ..."a=:@'\" /-.1A\\",
  "a=",
  "name=",
  "a://",
  "a:",
  "-p ",
  "eyJ",
  "password ",
  '"a":',
  "insert into a (",
  "a='",
  "aB1",
  "update ",
])("a long text made of %p takes no more than linear time", (piece) => {
  const text = piece.repeat(200_000 / piece.length);
  expect(maskWords([text, `a=${text}`, `token=${text}`, `a://${text}@`])[2]).toMatch(/^token=(\*\*\*|==)/);
});
