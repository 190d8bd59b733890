/** Well-known webhooks, by their host and the start of their path. The rest of the path is the hook's credential. */
const WEBHOOKS = `hooks.slack.com/ hooks.slack-gov.com/ discord.com/api/webhooks/ discordapp.com/api/webhooks/
  api.telegram.org/bot webhook.office.com/ outlook.office.com/webhook logic.azure.com/ chat.googleapis.com/
  hooks.zapier.com/ eu1.make.com/ eu2.make.com/ us1.make.com/ us2.make.com/ maker.ifttt.com/ ntfy.sh/ api.pushover.net/
  events.pagerduty.com/ open.feishu.cn/ oapi.dingtalk.com/ qyapi.weixin.qq.com/ api.netlify.com/build_hooks/
  api.vercel.com/v1/integrations/deploy/ api.render.com/deploy/ api.cloudflare.com/client/v4/pages/webhooks/
  webhook.site/ m.pipedream.net/`;

const STARTS = WEBHOOKS.replaceAll(".", "\\.").replace(/\s+/g, "|");

/** Its first group is the secret part of the address. */
export const WEBHOOK_ADDRESS = new RegExp(String.raw`(?<![\w-])(?:${STARTS})([\w:@/.-]+)`, "dg");

export function isWebhook({ hostname, pathname }: URL): boolean {
  return new RegExp(String.raw`^(?:[^/]*\.)?(?:${STARTS})`).test(hostname + pathname);
}
