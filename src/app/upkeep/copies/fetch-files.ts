// Fetches the style sheets, images and fonts of one copy. The page chooses these addresses, so they get a caller's rights
// whoever the spider is, and none of its headers, cookies or logins. As in a rendering, robots.txt is not asked about them.
import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { PageError } from "../../../core/errors.ts";
import { MAX_URL_CHARS } from "../../../core/limits.ts";
import { HttpClient } from "../../../net/client.ts";
import { type NetOptions, netOptions } from "../../../net/options.ts";
import { contentType, isSuccess, redirectTarget, statusText } from "../../../net/reply.ts";
import type { FetchedFile, FetchFile, FileKind } from "../../../reports/copy/files.ts";
import { usesProxy } from "../../../spider/checks.ts";
import { buildSpider, type Spider } from "../../../spider/spider.ts";
import { machineFor } from "../../runtime/machine.ts";
import { followStoredPauses } from "../../runtime/pause-record.ts";
import type { Resource, Runtime } from "../../runtime/runtime.ts";
import type { Context } from "../../runtime/use-case.ts";
import { Recent } from "./recent.ts";

const MIB = 1024 * 1024;
const MAX_FILE_BYTES = 2 * MIB;
const MAX_TOTAL_BYTES = 10 * MIB;
/** From the first request for each. Somebody waits, and a page is known by its styles more than by its images. */
const SHEETS_MS = 8000;
const OTHERS_MS = 4000;
const AT_ONCE = 6;
const MAX_REDIRECTS = 3;

const KINDS: Record<FileKind, { accept: string; types: RegExp; name: string }> = {
  sheet: { accept: "text/css", types: /^text\/css$/, name: "a style sheet" },
  image: {
    accept: "image/webp,image/*",
    types: /^image\/(?:png|jpe?g|gif|webp|avif|bmp|svg\+xml|x-icon|vnd\.microsoft\.icon)$/,
    name: "an image",
  },
  font: { accept: "font/woff2", types: /^(?:font\/woff2|application\/(?:font-woff2|octet-stream))$/, name: "a font" },
};

const RECENT_FILES: Resource<Recent<FetchedFile>> = { open: () => new Recent(32 * MIB) };

interface Sender extends Pick<NetOptions, "throttles"> {
  client: HttpClient;
}

/** @throws PageError, or the signal's reason */
async function download(
  { client, throttles }: Sender,
  start: string,
  kind: FileKind,
  signal: AbortSignal,
): Promise<FetchedFile> {
  const { accept, types, name } = KINDS[kind];
  const options = { signal, headers: { accept }, alsoTypes: types, withoutCookies: true, maxBytes: MAX_FILE_BYTES };
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (url.length > MAX_URL_CHARS) throw new PageError("url_too_long", "its address is too long");
    const reply = await client.get(url, options);
    throttles.of(new URL(url).host).obeyRetryAfter(reply);
    const target = redirectTarget(reply);
    if (target) {
      url = target.href;
      continue;
    }
    if (!isSuccess(reply.status)) throw new PageError("http_status", `the site answered ${statusText(reply.status)}`);
    const { type = "", charset } = contentType(reply.headers);
    if (!types.test(type)) throw new PageError("file_type", `the site sent something other than ${name}`);
    return { url, type, charset, body: reply.body };
  }
  throw new PageError("too_many_redirects", "it redirects too often");
}

const causeOf = ({ code, message }: PageError) =>
  code === "too_large" ? `a file may have at most ${MAX_FILE_BYTES / MIB} MiB` : message;

/** A signal that fires when the work's own does, or so long after it is first asked for. */
function deadline(ms: number, outer: AbortSignal): () => AbortSignal {
  let signal: AbortSignal | undefined;
  return () => {
    if (signal) return signal;
    const controller = new AbortController();
    setTimeout(() => controller.abort(new PageError("timeout", `the site took over ${ms / 1000} s`)), ms).unref();
    outer.addEventListener("abort", () => controller.abort(outer.reason), { once: true });
    signal = controller.signal;
    setMaxListeners(0, signal);
    return signal;
  };
}

/** A request from the machine itself would give away what the proxy hides. */
const notPastProxy: FetchFile = async () => ({ failure: "the spider uses a proxy, and a copy does not" });

/** `pageUrl` is the page that names the files. */
export async function withFileFetcher<T>(
  runtime: Runtime,
  { spider, pageUrl }: { spider: Spider; pageUrl: string },
  { signal, log }: Context,
  work: (fetchFile: FetchFile) => Promise<T>,
): Promise<T> {
  if (usesProxy(spider.settings)) return work(notPastProxy);
  const caller = runtime.caller ?? spider.caller;
  const CONCURRENT_REQUESTS_PER_DOMAIN = Math.min(AT_ONCE, spider.settings.CONCURRENT_REQUESTS_PER_DOMAIN);
  const stranger = buildSpider({ settings: { CONCURRENT_REQUESTS_PER_DOMAIN } }, { startUrls: [pageUrl], caller });
  await followStoredPauses(runtime, log);
  const net = netOptions(stranger, machineFor(runtime, stranger));
  const sender = { client: new HttpClient(net), throttles: net.throttles };
  const recent = runtime.use(RECENT_FILES);
  const inTurn = pLimit(AT_ONCE);
  const [forSheets, forOthers] = [deadline(SHEETS_MS, signal), deadline(OTHERS_MS, signal)];
  let totalBytes = 0;

  async function fetchFile(url: string, kind: FileKind): ReturnType<FetchFile> {
    if (totalBytes > MAX_TOTAL_BYTES) return { failure: `a copy takes at most ${MAX_TOTAL_BYTES / MIB} MiB of files` };
    // What one set of rights has fetched is not for another.
    const key = JSON.stringify([caller ?? pageUrl, kind, url]);
    try {
      const known = recent.get(key);
      const file = known ?? (await download(sender, url, kind, kind === "sheet" ? forSheets() : forOthers()));
      if (!known) recent.set(key, file, file.body.length);
      totalBytes += file.body.length;
      return file;
    } catch (error) {
      if (!(error instanceof PageError)) throw error;
      return { failure: causeOf(error) };
    }
  }
  return work((url, kind) => inTurn(fetchFile, url, kind)).finally(() => sender.client.close());
}
