import { z } from "zod";
import { describeProblem, PageError } from "../../core/errors.ts";
import { documentTitle } from "../../extract/metadata/headline.ts";
import { portableBytes } from "../../html/decode.ts";
import { Page } from "../../html/page.ts";
import { buildSpider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { fetchPage, withFetcher } from "../runtime/fetch-page.ts";
import { bytes, projectInput } from "../runtime/inputs.ts";
import { proxySettings } from "../runtime/machine.ts";
import { useCase } from "../runtime/use-case.ts";
import { analysisFolder } from "../runtime/workspace.ts";
import { proxyTypeInput, screensInput, sessionInput } from "./inputs.ts";

const input = z.object({
  url: httpUrl,
  project: projectInput,
  spider: z.string().optional().describe("The spider whose analysis folder the page belongs in."),
  browser: z.boolean().default(false).describe("Render the page first."),
  screenshot: z.boolean().default(false).describe("Render the page, and take its picture."),
  screenshotScreens: screensInput,
  session: sessionInput,
  proxyType: proxyTypeInput,
});

const output = z.object({
  url: z.string().describe("After redirects."),
  status: z.int(),
  title: z.string(),
  rendered: z.boolean(),
  html: bytes.describe("It reads the same from a file, without the reply's headers."),
  png: bytes.nullable(),
  analysis_folder: z.string().describe("Where such pages are usually saved."),
});

/** Gives a page as the crawler sees it, for writing selectors. */
export const inspectPage = useCase({ input, output }, async (runtime, given, { log, signal }) => {
  const { url, browser, screenshot, session } = given;
  const analysis_folder = analysisFolder(url, { runtime, project: given.project, spider: given.spider });
  const needsBrowser = browser || screenshot || Boolean(session);
  const settings = { BROWSER_ENABLED: needsBrowser, SESSION: session, ...proxySettings(given.proxyType) };
  const spider = buildSpider({ settings }, { startUrls: [url], plugins: runtime.plugins });
  for (const warning of spider.warnings) log("warning", describeProblem(warning));
  const screenshotScreens = screenshot ? given.screenshotScreens : undefined;
  const fetched = await withFetcher(runtime, spider, log, (fetcher) =>
    fetchPage(fetcher, spider, url, { runtime, screenshotScreens, signal }),
  );
  const { page, reply, rendering } = fetched;
  if (rendering?.failure) throw new PageError(rendering.failure.code, `${url}: ${rendering.failure.message}`);
  const shown = rendering?.html === undefined ? page : new Page(rendering.html, page.url);
  return {
    url: reply.url,
    status: reply.status,
    title: documentTitle(shown),
    rendered: rendering !== undefined,
    html: portableBytes(shown.html, rendering ? undefined : reply.body),
    png: fetched.screenshot ?? null,
    analysis_folder,
  };
});
