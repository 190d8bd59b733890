import { expect, test } from "bun:test";
import { Sandbox } from "../../support/sandbox";

async function withStandIns(config: object) {
  const box = new Sandbox();
  box.config(config);
  box.script("terragrunt", 'terraform "$@"');
  for (const tool of ["terraform", "aws", "npx"]) box.script(tool, `echo ${tool} ran`);
  return box.install();
}

const AGENT = { env: { AI_AGENT: "test" } };

test.each(["aws s3 rb s3://shop", "terraform state rm aws_db_instance.main", "npx aws-cdk deploy", "npx sls remove"])(
  "`%s` asks only inside an agent",
  async (line) => {
    const box = await withStandIns({ preset: "recommended" });
    expect((await box.sh(line)).out).toEndWith("ran\n");
    expect(await box.sh(line, AGENT)).toMatchObject({ code: 75, out: "" });
  },
);

test("the Terraform below Terragrunt still asks where Terragrunt itself was not judged", async () => {
  const rules = ["terraform-apply", "terragrunt-destroy"].map((pattern) => ({ pattern, action: "prompt" }));
  const box = await withStandIns({ rules });
  for (const options of [{}, AGENT]) expect((await box.sh("terragrunt apply", options)).code).toBe(75);
  expect(box.log().map(({ pattern }) => pattern)).toEqual(["terraform-apply", "terraform-apply"]);
});
