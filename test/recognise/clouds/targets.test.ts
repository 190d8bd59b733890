import { expect, test } from "bun:test";
import { Sandbox } from "../../support/sandbox";
import { readingOf } from "./judge";

const FILES = {
  ".aws/config": `[default]
region = eu-west-1
[profile local.dev]
endpoint_url = http://localhost:4566
[profile mixed]
services = emulated
[services emulated]
dynamodb =
  endpoint_url = http://localhost:8000
`.replaceAll("\n", "\r\n"),
  ".config/gcloud/active_config": "work\n",
  ".config/gcloud/configurations/config_work": "[core]\nproject = shop-dev\n",
  ".config/gcloud/configurations/config_other": "[core]\nproject = blog\n",
  ".azure/azureProfile.json": `\uFEFF${JSON.stringify({
    subscriptions: [
      { id: "1111", name: "Shop Production", isDefault: false },
      { id: "2222", name: "Sandbox", isDefault: true },
    ],
  })}`,
  "work/Pulumi.yaml": "name: shop\n",
  "work/samconfig.toml": '[default.deploy.parameters]\nstack_name = "shop"\nprofile = "work"\n',
  "work/serverless.yml": "service: shop\nprovider:\n  stage: test\n",
  "work/.sst/stage": "ada",
  "work/ansible.cfg": "[defaults]\ninventory = staging.ini\n",
};

test.each([
  ["aws s3 mb s3://a", "default", "implicit"],
  ["AWS_PROFILE=work AWS_DEFAULT_PROFILE=other aws s3 mb s3://a", "work", ""],
  ["AWS_PROFILE=work aws s3 mb s3://a --prof=prod", "prod", ""],
  ["AWS_PROFILE=work AWS_ACCESS_KEY_ID=test aws s3 mb s3://a", "work", "implicit"],
  ["AWS_VAULT=prod AWS_ACCESS_KEY_ID=test aws s3 mb s3://a", "prod", ""],
  ["aws --profile local.dev s3 mb s3://a", "local.dev", "local"],
  ["AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true aws --profile local.dev s3 mb s3://a", "local.dev", ""],
  ["AWS_ENDPOINT_URL_S3=https://s3.acme.test aws --profile local.dev s3api create-bucket", "local.dev", ""],
  ["aws --profile mixed dynamodb put-item", "mixed", "local"],
  ["aws --profile mixed sqs send-message", "mixed", ""],
  ["gcloud run deploy", "shop-dev", ""],
  ["gsutil rm gs://a/b", "shop-dev", ""],
  ["gcloud run deploy --configuration other", "blog", ""],
  ["CLOUDSDK_CORE_PROJECT=a gcloud run deploy --configuration other", "a", ""],
  ["CLOUDSDK_CORE_PROJECT=a gcloud --project=b run deploy", "b", ""],
  ["gcloud beta projects delete shop-prod", "shop-prod", ""],
  ["gcloud pubsub topics delete projects/shop-prod/topics/orders", "shop-prod", ""],
  ["CLOUDSDK_CONFIG=missing gcloud run deploy", null, ""],
  ["az vm start", "Sandbox", ""],
  ["az vm start --subscription 1111", "Shop Production", ""],
  ["az vm start --ids /subscriptions/1111/resourceGroups/shop", "Shop Production", ""],
  ["az vm start --sub other", "other", ""],
  ["pulumi up", "work:selected", ""],
  ["pulumi -C infra up -s acme/shop/prod", "work:prod", ""],
  ["pulumi stack rm prod", "work:prod", ""],
  ["cdk deploy Web Data --profile work", "work:Data+Web@work", ""],
  ["sam deploy", "work:shop@work", ""],
  ["sls deploy", "work:test", "implicit"],
  ["sls deploy -s prod --aws-profile work", "work:prod@work", ""],
  ["sst deploy", "work:ada", "implicit"],
  ["terragrunt apply --working-dir live/prod", "work/live/prod", ""],
  ["ansible-playbook site.yml", "work/staging.ini", ""],
  ["ansible-playbook -i web.acme.test, site.yml", "web.acme.test", ""],
])("%s goes to %s", (line, name, kind) => {
  const box = new Sandbox();
  for (const [path, content] of Object.entries(FILES)) box.write(path, content);
  const hash = Bun.SHA1.hash(`${box.work}/Pulumi.yaml`, "hex");
  box.write(`.pulumi/workspaces/shop-${hash}-workspace.json`, '{ "stack": "acme/shop/selected" }');

  const target = readingOf(line, box)?.operations?.[0].target;
  expect(target?.name?.replace(/^.*?\/work\b/, "work") ?? null).toBe(name);
  expect(target?.local ? "local" : target?.implicit ? "implicit" : "").toBe(kind);
});
