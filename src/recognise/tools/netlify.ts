/** Checked against netlify-cli 26, with the older spellings that are still in use. */
import type { Line, Table } from "../tables/format";

function callsReadingMethod({ operands: [method] }: Line): boolean {
  return method === undefined || /^(get|list|show|search)[A-Z]/.test(method);
}

export const netlify: Table = {
  names: ["netlify", "ntl"],
  optional: true,
  options: { valued: "-d --data --auth --filter -s --site --context --scope", switches: "--prod -p" },
  secrets: [
    { options: "--auth" },
    { only: "api", options: "-d --data" },
    { after: "env:set *, blobs:set|blob:set * *" },
  ],
  target: {
    name: [{ option: "-s --site" }, { variable: "NETLIFY_SITE_ID" }, { file: ".netlify/state.json", key: "siteId" }],
  },
  patterns: [
    {
      id: "netlify-deploy",
      summary: "deploying to production",
      commands: ["deploy --prod|-p|--prod-if-unlocked|--prodIfUnlocked|--trigger"],
      examples: ["netlify deploy --prod"],
    },
    {
      id: "netlify-delete",
      summary: "deleting a project or a blob",
      commands: ["sites:delete, blobs:delete|blob:delete"],
      examples: ["netlify sites:delete shop"],
    },
    {
      id: "netlify-config",
      summary: "changing variables, or writing a blob",
      commands: ["env:set|env:import|env:clone|env:migrate, env:unset|env:delete|env:remove, blobs:set|blob:set"],
      examples: ["netlify env:set API_KEY 1"],
    },
    {
      id: "netlify-api-write",
      summary: "an operation of netlify api that is not a read",
      commands: [{ match: "api", except: callsReadingMethod }],
      examples: ["netlify api restoreSiteDeploy"],
    },
  ],
  passes: ["netlify deploy --build --alias vat", "netlify dev -p 8888", "netlify api getSite --data {}"],
};
