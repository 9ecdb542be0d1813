import { join } from "node:path";
import { describeProblem, PageError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { writeWholeFile } from "../../export/write-file.ts";
import { documentTitle } from "../../extract/metadata/headline.ts";
import { portableBytes } from "../../html/decode.ts";
import { Page } from "../../html/page.ts";
import { buildSpider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { checked } from "../runtime/check.ts";
import { fetchPage, withFetcher } from "../runtime/fetch-page.ts";
import { proxySettings } from "../runtime/machine.ts";
import { analysisFolder, type InProject } from "../runtime/workspace.ts";

export interface InspectOptions extends InProject {
  spider?: string | undefined;
  outputDir?: string | undefined;
  saveHtml: boolean;
  browser?: boolean | undefined;
  screenshot?: boolean | undefined;
  /** 0 is the whole page. */
  screenshotScreens: number;
  session?: string | undefined;
  proxyType?: string | undefined;
}

export interface Inspection {
  /** After redirects. */
  url: string;
  status: number;
  title: string;
  bytes: number;
  rendered: boolean;
  path: string | null;
  screenshot: string | null;
}

/** Saves a page as the crawler sees it, for `analyze` and for writing selectors. */
export async function inspect(address: string, options: InspectOptions, log: Log): Promise<Inspection> {
  const url = checked(httpUrl, address, "URL");
  const folder = options.outputDir ?? analysisFolder(url, options);
  const settings = {
    BROWSER_ENABLED: Boolean(options.browser || options.screenshot || options.session),
    SESSION: options.session,
    ...proxySettings(options.proxyType),
  };
  const spider = buildSpider({ settings }, { startUrls: [url] });
  for (const warning of spider.warnings) log("warning", describeProblem(warning));
  const screens = options.screenshot ? options.screenshotScreens : undefined;
  const { page, reply, rendering, screenshot } = await withFetcher(options.runtime, spider, log, (fetcher) =>
    fetchPage(fetcher, spider, url, { screenshotScreens: screens }),
  );
  if (rendering?.failure) throw new PageError(rendering.failure.code, `${url}: ${rendering.failure.message}`);
  const shown = rendering?.html === undefined ? page : new Page(rendering.html, page.url);
  const bytes = portableBytes(shown.html, rendering ? undefined : reply.body);
  const paths = {
    path: options.saveHtml ? join(folder, "page.html") : null,
    screenshot: screenshot ? join(folder, "page.png") : null,
  };
  if (paths.path) await writeWholeFile(paths.path, [bytes]);
  if (paths.screenshot && screenshot) await writeWholeFile(paths.screenshot, [screenshot]);
  return {
    url: reply.url,
    status: reply.status,
    title: documentTitle(shown),
    bytes: bytes.length,
    rendered: rendering !== undefined,
    ...paths,
  };
}
