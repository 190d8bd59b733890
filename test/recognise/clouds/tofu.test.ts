import { expect, test } from "bun:test";
import { canRun, runApproved, runUnasked, shellWith } from "./real-programs";

const resources = (...names: string[]) => names.map((name) => `resource "terraform_data" "${name}" {}\n`).join("");

test.skipIf(!canRun("tofu"))(
  "the question shows what a saved plan does, by the real OpenTofu (needs tofu)",
  async () => {
    const box = await shellWith("tofu");
    const plan = (options = "") => runUnasked(box, `tofu plan -out next.tfplan ${options}`);
    const harms = () => box.log().at(-1).operations[0].harms;
    box.write("work/main.tf", resources("web", "db", "cache"));
    await plan();
    expect(await runApproved(box, "tofu apply next.tfplan")).toContain("The plan adds 3, changes 0 and destroys 0.");
    expect(harms()).toEqual([]);

    // A yes to a harmless plan does not cover another plan in the same file.
    await plan();
    await box.sh("tofu apply next.tfplan");
    await box.sh(`tollgate approve ${(await box.json("pending"))[0].id}`, { env: { AI_AGENT: undefined } });
    box.write("work/main.tf", resources("web", "db"));
    await plan("-replace terraform_data.db");
    const question = await runApproved(box, "tofu apply next.tfplan");
    expect(question).toContain("replace terraform_data.db");
    expect(question).toContain("delete terraform_data.cache");
    expect(harms()).toEqual([{ kind: "destroys", text: "deletes or replaces 2 resources" }]);

    box.write("work/main.tf", `${resources("db")}resource "terraform_data" "web" { input = "quiet-value" }`);
    await plan();
    const change = await runApproved(box, "tofu apply next.tfplan");
    expect(change).toMatch(/The plan adds 0, changes 1 and destroys 0\.\s+update terraform_data.web/);
    expect([change.includes("quiet-value"), harms()]).toEqual([false, []]);
    expect(await runApproved(box, "tofu apply -auto-approve")).toContain("No saved plan was seen");
    expect(harms()).toMatchObject([{ kind: "destroys" }]);

    await runApproved(box, "tofu state rm terraform_data.db");
    expect(await runUnasked(box, "tofu state list")).toBe("terraform_data.web\n");

    box.write("work/next.tfplan", "not a plan");
    expect((await box.sh("tofu apply next.tfplan")).code).toBe(75);
    expect(harms()).toMatchObject([{ kind: "unchecked" }]);
  },
);
