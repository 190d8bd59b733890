/** Pairing. The config changes only once a tap has come back, so no question ever waits for a phone that is not there. */
import { renderUnicodeCompact } from "uqr";
import * as v from "valibot";
import { awaitTap, buttons, newSecret, newSecrets } from "../ask/phone/buttons";
import { dropNote, idsOnPhone } from "../ask/phone/notes";
import { AccessFault, publish, storedTaps, unpublish } from "../ask/phone/ntfy";
import { editConfig } from "../install/config";
import { need } from "../os/abilities";
import { Fault } from "../os/errors";
import { isTerminal } from "../os/terminal";
import { type Ntfy, NtfySchema } from "../policy/config";
import { tryConfig } from "../settings/config";
import { configFile } from "../state/home";
import { shortId } from "../state/presence";
import { UsageError } from "./command";
import { out, printLines, wrapped, write } from "./output";
import { askPerson, canAskPerson, refuseInsideAgent } from "./person";

export const PUBLIC_SERVER = "https://ntfy.sh";
/**
 * The token comes from a variable and not from an option, since every user of the machine can read a command's
 * arguments.
 */
export const TOKEN_VARIABLE = "TOLLGATE_NTFY_TOKEN";
const CONFIG_KEY = ["notify", "ntfy"];
const WAIT_MINUTES = 10;

interface PairingOptions {
  server?: string;
  hideSubjects?: boolean;
}

function checked(key: "server" | "token", value: string): string {
  const result = v.safeParse(NtfySchema.entries[key], value);
  if (!result.success) throw new UsageError(`the ${key} ${result.issues[0].message}`);
  return result.output ?? value;
}

/**
 * Each pairing gets a new topic, which shuts out whoever knew the old one. A stored token is kept only for the same
 * server.
 */
export function newPairing(options: PairingOptions, old: Ntfy | undefined, givenToken: string | undefined): Ntfy {
  const server = checked("server", options.server ?? old?.server ?? PUBLIC_SERVER).replace(/\/+$/, "");
  const token = givenToken ? checked("token", givenToken.trim()) : server === old?.server ? old.token : undefined;
  return {
    server,
    topic: `tollgate-${newSecret()}`,
    token,
    subjects: !options.hideSubjects && (old?.subjects ?? true),
  };
}

function pairedNow(): Ntfy | undefined {
  const { config, fault } = tryConfig();
  if (fault) throw new Fault(fault);
  return config.notify.ntfy;
}

function isInteractive(): boolean {
  return canAskPerson() && isTerminal(0);
}

function whatLeaves({ server, subjects }: Ntfy): string[] {
  return [
    `Each question leaves this machine for ${server}.`,
    "That server can read it, keeps it for hours, and may pass it on through Google's or Apple's push service.",
    "A question holds the command line, the directory, the target, branches, authors and the agent's name.",
    subjects ? "It also holds commit subjects, unless you hide them." : "It holds no commit subjects.",
    "Questions are sent under a secret name, the topic. Whoever knows it can read and answer them, and the server's operator knows it.",
    ...(server.startsWith("http:")
      ? ["As the address is http, anyone on the network in between can learn it too."]
      : []),
  ].flatMap((sentence) => wrapped("", sentence));
}

async function askAboutSubjects(): Promise<boolean> {
  const parse = (line: string): boolean => /^y(es)?$/i.test(line.trim());
  const answer = await askPerson({ context: [], question: "Send commit subjects too? [y/n]", parse });
  if (answer === undefined) throw new Fault("nothing was paired");
  return answer;
}

/** Runs `action`, and once more with a token from the person if the server wants one. */
async function withAccess(ntfy: Ntfy, action: (ntfy: Ntfy) => Promise<void>, mayAsk = isInteractive()): Promise<Ntfy> {
  try {
    await action(ntfy);
    return ntfy;
  } catch (error) {
    if (!(error instanceof AccessFault)) throw error;
    const wanted = "an access token that may read and write the topics tollgate-*";
    const prompt = { context: [error.message], question: `Paste ${wanted}:`, parse: (line: string) => line.trim() };
    const token = mayAsk && (await askPerson(prompt));
    if (!token) throw new Fault(error.message, `Set ${TOKEN_VARIABLE} to ${wanted}.`);
    return withAccess({ ...ntfy, token: checked("token", token) }, action, false);
  }
}

/** The link that makes the Android app subscribe. The app takes none for a server that lies below a path. */
export function androidLink({ server, topic }: Pick<Ntfy, "server" | "topic">): string | undefined {
  const { protocol, host, pathname } = new URL(server);
  return pathname === "/" ? `ntfy://${host}/${topic}${protocol === "http:" ? "?secure=false" : ""}` : undefined;
}

function showQrCode(link: string): void {
  const rows = renderUnicodeCompact(link, { border: 2 }).split("\n");
  // White on black whatever the theme, since not every camera reads an inverted code.
  write(`${rows.map((row) => (isTerminal(1) ? `\x1b[97;40m${row}\x1b[0m` : row)).join("\n")}\n`);
}

/** No web address is shown: it would open ntfy's web page, where a tap pairs although no phone would ever ring. */
function showSteps(ntfy: Ntfy): void {
  const { server, topic, token } = ntfy;
  const link = androidLink(ntfy);
  const isOwnServer = server !== PUBLIC_SERVER;
  const onIphone = [
    "On an iPhone, an answered question stays on the screen, and only the buttons of the newest banner work.",
    "Older questions can be answered inside the app.",
    ...(isOwnServer
      ? [`An iPhone rings only if your server's config has \`upstream-base-url: ${PUBLIC_SERVER}\`.`]
      : []),
  ];
  printLines([
    "",
    ...wrapped("", onIphone.join(" ")),
    "",
    "Install the ntfy app on your phone and subscribe there, not in a browser.",
    ...(token ? ["Log in there too. Your token travels in the buttons of each question."] : []),
    ...(link ? [`The code below opens ${link}`] : []),
  ]);
  // The code and the lines below it must fit into 24 rows together.
  if (link) showQrCode(link);
  printLines([
    `${link ? "iPhone: tap" : "Tap"} + and enter the topic ${topic}`,
    ...(isOwnServer ? [`Under "Use another server", enter ${server}`] : []),
    `${link ? "Android: scan the code. " : ""}Then tap Allow on the test question, within ${WAIT_MINUTES} minutes.`,
  ]);
}

/**
 * Takes back every notification. If its server is gone, a notification stays on the phone, but its buttons no longer
 * work.
 */
async function withdrawAll(ntfy: Ntfy | undefined): Promise<void> {
  const ids = idsOnPhone().filter(dropNote);
  if (ntfy) await Promise.allSettled(ids.map((id) => unpublish(ntfy, id)));
}

/** Guides the person through pairing, and throws if no phone was paired. */
export async function pairPhone(options: PairingOptions = {}): Promise<void> {
  refuseInsideAgent("phone");
  // Only where a shim is a link to tollgate can it start tollgate to withdraw a question.
  need("symlinks", "tollgate phone");
  const old = pairedNow();
  const planned = newPairing(options, old, process.env[TOKEN_VARIABLE]);
  const offer = isInteractive() && !options.hideSubjects;
  printLines(whatLeaves({ ...planned, subjects: planned.subjects || offer }));
  if (offer) planned.subjects = await askAboutSubjects();

  const [id, secrets] = [shortId(), newSecrets()];
  const message = "Only a test: Allow pairs this phone, and nothing runs.";
  const test = { id, title: "tollgate: pair this phone?", message, buttons: buttons(secrets) };
  const ntfy = await withAccess(planned, async (tried) => {
    await storedTaps(tried);
    await publish(tried, test);
  });
  showSteps(ntfy);

  const timeLimit = AbortSignal.timeout(WAIT_MINUTES * 60_000);
  const tap = await awaitTap(ntfy, secrets, timeLimit).catch((error: unknown) => {
    if (!timeLimit.aborted) throw error;
  });
  if (tap === "once") editConfig([[CONFIG_KEY, ntfy]]);
  await Promise.allSettled([unpublish(ntfy, id), tap === "once" && withdrawAll(old)]);
  if (!tap)
    throw new Fault(
      `nothing was paired, because no tap came within ${WAIT_MINUTES} minutes`,
      "Run `tollgate phone` to try again.",
    );
  if (tap === "deny") throw new Fault("nothing was paired, because the test question was refused on the phone");
  out.log(`Paired. ${configFile()} now holds the topic, so keep that file private.`);
}

export async function unpairPhone(): Promise<void> {
  refuseInsideAgent("phone");
  const ntfy = pairedNow();
  if (ntfy) editConfig([[CONFIG_KEY, undefined]]);
  await withdrawAll(ntfy);
  out.log(ntfy ? "The phone is unpaired. You can delete the topic in its app." : "No phone is paired.");
}
