/** The verdicts here are model-labelled. clouds.real.ts has the real programs judge the same tables. */
import { expect, test } from "bun:test";
import { maskArguments } from "../../../src/recognise/mask";
import { commandLine } from "../../support/project";
import { Sandbox } from "../../support/sandbox";
import { readingOf, verdictOf } from "./judge";

const CASES = {
  pass: `
    aws --version
    aws ec2 terminate-instances help
    aws rds delete-db-instance help
    aws --region eu-west-1 --no-cli-pager ec2 describe-instances --filters Name=tag:Name,Values=delete
    aws ec2 wait instance-terminated --instance-ids i-1
    aws ec2 terminate-instances --instance-ids i-1 --skip-os-shutdown --dry-run
    aws ec2 run-instances --generate-cli-skeleton
    aws s3 cp --recursive s3://shop-logs logs --exclude '*' --include '*.log'
    aws s3 cp s3://shop-logs/a.log - --request-payer requester
    aws s3 sync s3://shop-logs logs --delete
    aws s3 rm s3://shop --recursive --dryrun
    aws s3api head-object --bucket shop --key delete
    aws logs start-query --log-group-name shop --query-string 'fields @message'
    aws logs filter-log-events --log-group-name shop
    aws dynamodb scan --table-name orders
    aws athena start-query-execution --query-string 'select count(*) from orders'
    aws ssm send-command --document-name AWS-RunShellScript --parameters 'commands=["df -h","uptime"]'
    aws ssm send-command --document-name AWS-RunShellScript --parameters '{"commands":["tail /var/log/syslog"]}'
    aws ssm start-session --target i-1 --document-name AWS-StartPortForwardingSessionToRemoteHost
    aws ecs execute-command --task 1 --interactive --command 'ls /app'
    aws configure set region eu-west-1
    aws ecr get-login-password
    aws sts assume-role --role-arn arn --role-session-name debug
    aws --endpoint-url http://localhost:4566 s3 rb s3://test --force
    aws dynamodb delete-table --table-name orders --endpoint http://127.0.0.1:8000
    aws whoami
    gcloud --version
    gcloud beta run services logs read shop --region europe-west1
    gcloud --project shop deploy releases list
    gcloud compute instances describe delete
    gcloud compute os-config patch-jobs list
    gcloud compute instance-groups managed list-instances web
    gcloud builds log 1a2b --stream
    gcloud secrets versions access latest --secret key
    gcloud container clusters get-credentials shop
    gcloud compute instances delete web --help
    gcloud compute ssh web --zone europe-west1-b -- tail /var/log/syslog
    gcloud compute ssh web -- -N -L 5432:localhost:5432
    gcloud compute scp web:/var/log/syslog . --zone europe-west1-b
    gcloud storage cp -r gs://shop-logs .
    gcloud storage rsync dist gs://shop-site --delete-unmatched-destination-objects --dry-run
    gcloud run services replace shop.yaml --dry-run
    gcloud spanner databases execute-sql shop --sql 'select 1'
    gcloud emulators firestore start
    CLOUDSDK_API_ENDPOINT_OVERRIDES_SPANNER=http://localhost:9020/ gcloud spanner instances create test
    gsutil -m -o GSUtil:parallel_process_count=1 cp gs://shop/a gs://shop/b logs/
    gsutil iam get gs://shop
    az --version
    az group delete -h
    az vm run-command list -g shop --vm-name web
    az vm run-command invoke -n web --command-id RunShellScript --scripts uptime 'df -h'
    az monitor log-analytics query -w 1 --analytics-query Heartbeat
    az deployment group create -g shop --template-file main.bicep --what-if
    az storage blob download-batch -d . -s logs
    az storage container delete -n test --connection-string UseDevelopmentStorage=true
    az rest --url https://management.acme.test/subscriptions
    az acr login -n shop
    az extension add -n ssh
    pulumi stack
    pulumi -C infra stack ls
    pulumi config rm size
    cdk --profile prod diff
    AWS_ENDPOINT_URL=http://localhost:4566 cdk deploy
    AWS_ENDPOINT_URL=http://localhost:4566 sam deploy
    az deployment group create -g shop -w
    sam local invoke Charge
    sls deploy list functions
    terraform state rm -dry-run aws_s3_bucket.assets
    terraform state pull
    terraform init -upgrade
    terragrunt run --all -- plan -destroy
    ansible-playbook -i hosts site.yml -CD
    ansible web -b -m shell -a 'journalctl -u shop | tail'
    ansible localhost -m file -a 'path=build state=absent'
    ansible-playbook laptop.yml`,
  write: `
    aws quantum entangle-qubits
    aws ec2 reboot-instances --instance-ids list
    aws --new-option lambda invoke get-user
    aws ec2 stop-instances --dry-run --no-dry-run
    aws s3 cp --recursive dist s3://shop-site --grants read=uri=all full=id=1
    aws s3 cp s3://shop/a s3://shop/b --acl public-read
    aws s3 mv dump.sql s3://shop
    aws ssm start-session --target i-1
    aws ssm send-command --document-name AWS-RunShellScript --parameters commands=uptime,reboot
    aws ssm send-command --document-name AWS-RunShellScript --parameters file://commands.json
    aws rds-data execute-statement --sql 'insert into orders values (1)'
    aws rds-data execute-statement --sql file://select.sql
    aws --endpoint-url https://storage.acme.test s3 mb s3://shop
    AWS_ENDPOINT_URL=http://localhost:4566 aws s3 mb s3://shop --endpoint-url https://s3.acme.test
    gcloud run deploy search-api
    gcloud alpha sql instances failover search-db
    gcloud secrets versions shred 1
    gcloud workflows run list-users
    gcloud error-reporting events report
    gcloud compute ssh web
    gcloud compute scp app.py web:/srv --zone europe-west1-b
    gcloud pubsub subscriptions pull orders --auto-ack
    gcloud artifacts repositories set-cleanup-policies images --dry-run
    gcloud compute instances reset web
    gsutil -h Cache-Control:no-cache cp -a public-read logo.png gs://shop
    gsutil iam ch allUsers:objectViewer gs://shop
    az vm restart -g shop -n list
    az search service create -n shop
    az webapp log config -n shop
    az acr build search -r shop
    az rest -m PUT --url /subscriptions/1
    az ssh vm -n web -- reboot
    pulumi up -y -m list
    pulumi watch
    pulumi stack import --file state.json
    cdk watch
    sam sync
    sls deploy function -f list
    sst dev
    tofu -chdir=infra state mv a b
    terraform init -migrate-state
    terragrunt apply
    terragrunt backend bootstrap
    ansible web -m service -a 'name=shop state=restarted'
    ansible localhost -m amazon.aws.ec2_instance
    ansible-playbook provision.yml
    ansible-playbook -i localhost, -c local missing.yml`,
  delete: `
    aws s3 sync dist s3://shop-site --delete
    aws s3 mv s3://shop/a .
    aws ecr batch-delete-image --repository-name shop
    aws kms schedule-key-deletion --key-id 1
    aws rds-data execute-statement --sql 'delete from orders where id = 1'
    aws nuke s3://shop
    gcloud compute instances bulk delete
    gcloud --quiet run services delete list
    gcloud compute ssh web --command 'rm -r /srv'
    gsutil -m rsync -rd dist gs://shop-site
    gsutil -u shop rsync -i -d dist gs://shop-site
    az --only-show-errors vm delete -g shop -n web
    az keyvault secret purge -n key
    pulumi state delete urn
    tofu state rm aws_db_instance.main
    terragrunt backend delete
    ansible all -a 'rm -r /srv/shop'`,
  destroys: `
    aws ec2 delete-volume --volume-id vol-1
    aws rds delete-db-instance --db-instance-identifier shop
    aws athena start-query-execution --query-string 'drop table orders'
    gcloud beta compute disks delete data
    gcloud sql instances delete list
    az group delete -n shop
    az postgres flexible-server delete -n shop
    pulumi down -y
    sls remove
    terragrunt run-all apply
    terragrunt run --all -- apply
    terragrunt --working-dir live apply -auto-approve
    terragrunt stack run destroy`,
};

function project() {
  const box = new Sandbox();
  box.write(".aws/cli/alias", "[toplevel]\nwhoami = sts get-caller-identity\nnuke =\n  s3 rm\n  --recursive\n");
  box.write("work/laptop.yml", "- hosts: localhost\n  tasks:\n    - ansible.builtin.file: { path: notes }\n");
  box.write("work/provision.yml", "- hosts: localhost\n  tasks:\n    - amazon.aws.ec2_instance: { name: web }\n");
  return box;
}

test.each(Object.entries(CASES))("commands with the verdict %s", (verdict, text) => {
  const box = project();
  const lines = text.trim().split(/\s*\n\s*/);
  expect(lines.map((line) => `${verdictOf(line, box)}: ${line}`)).toEqual(lines.map((line) => `${verdict}: ${line}`));
});

test("an alias of aws that runs a shell line is read as that line", () => {
  const box = new Sandbox();
  box.write(".aws/cli/alias", '[toplevel]\r\nship =\r\n  !f() {\r\n    aws s3 sync dist "$1"\r\n  }; f\r\n');
  const { scripts: [script] = [] } = readingOf("aws ship s3://shop", box) ?? {};
  expect(script.args).toEqual(["s3://shop"]);
  expect(script.line.split(/\s*\n\s*/)).toEqual(["f() {", 'aws s3 sync dist "$1"', '}; f "$@"']);
});

test.each([
  "aws secretsmanager put-secret-value --secret-id db --secret-string VALUE",
  "aws ssm put-parameter --name /db --value VALUE",
  "aws rds modify-db-instance --master-user-password VALUE",
  "aws lambda update-function-configuration --environment Variables={DB=VALUE}",
  "aws cloudformation deploy --parameter-overrides Size=2 Db=VALUE",
  "aws cloudformation create-stack --parameters ParameterKey=Db,ParameterValue=VALUE",
  "aws cognito-idp admin-set-user-password --password VALUE",
  "gcloud run deploy shop --set-env-vars MODE=1,DB=VALUE",
  "gcloud sql users set-password app --password=VALUE",
  "gsutil -o Credentials:gs_secret_access_key=VALUE rm gs://shop/a",
  "az keyvault secret set -n db --value VALUE",
  "az sql server create -u admin -p VALUE",
  "az webapp config appsettings set --settings DB=VALUE",
  "az storage blob delete --account-key VALUE",
  "az storage blob delete --connection-string AccountName=shop;AccountKey=VALUE",
  "pulumi up -c db=VALUE",
  "pulumi env set shop/dev db VALUE --secret",
  "cdk deploy --parameters Shop:Db=VALUE",
  "sam deploy --parameter-overrides Db=VALUE",
  "sls deploy --param=db=VALUE",
  "sst secret set Db VALUE",
  "ansible-playbook site.yml -e db=VALUE",
  `ansible-playbook site.yml -e '{"db":"VALUE"}'`,
])("the secret in `%s` is masked", (line) => {
  const [tool, ...args] = commandLine(line.replace("VALUE", "Tr0ub4dor&3x")).command;
  expect(maskArguments(tool, args).join(" ")).not.toContain("Tr0ub");
});

test("what an aws command acts on stays visible", () => {
  const args = ["s3api", "delete-object", "--bucket", "shop", "--key", "logo.png"];
  expect(maskArguments("aws", args)).toEqual(args);
});
