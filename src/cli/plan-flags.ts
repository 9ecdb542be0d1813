// The flags that `crawl` and `submit` share.
import type { Command } from "commander";
import {
  type CommonFlags,
  decimal,
  jsonFlag,
  projectFlag,
  proxyFlag,
  repeatable,
  sinceFlag,
  wholeNumber,
} from "./options.ts";
import { parseScrapyArgs } from "./scrapy-args.ts";

export interface PlanFlags extends CommonFlags {
  url?: string[];
  limit?: number;
  timeout?: number;
  browser?: boolean;
  saveHtml?: boolean;
  resetDeltafetch?: boolean;
  since?: string;
  refresh?: boolean;
  scrapyArgs?: string[];
  proxyType?: string;
}

/** The flags as `crawlSpider` and `submitCrawl` take them. */
export function planInput(flags: PlanFlags) {
  const { project, url, limit, timeout, resetDeltafetch, since, refresh } = flags;
  const { scrapyArgs = [], browser, saveHtml, proxyType } = flags;
  const settings = {
    ...parseScrapyArgs(scrapyArgs.join(" ")),
    ...(browser && { BROWSER_ENABLED: true }),
    ...(saveHtml && { INCLUDE_HTML_IN_OUTPUT: true }),
    ...(proxyType !== undefined && { PROXY_TYPE: proxyType }),
  };
  return { project, url, limit, timeout, resetDeltafetch, since, refresh, settings };
}

export function withPlanFlags(command: Command): Command {
  return command
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--url <url>", "start here instead of the spider's start URLs; may be repeated", repeatable)
    .option("-l, --limit <items>", "stop after this many items", wholeNumber(0))
    .option("-t, --timeout <seconds>", "stop after this long", decimal)
    .addOption(sinceFlag())
    .option("--refresh", "also fetch every stored item again")
    .option("--browser", "fetch every page with the browser")
    .option("--save-html", "keep each item's HTML, and put it in the output")
    .option("--reset-deltafetch", "forget earlier crawls' links and checkpoint, and fetch everything")
    .option("--scrapy-args <args>", 'settings for this crawl, as "-s KEY=VALUE"', repeatable)
    .addOption(proxyFlag())
    .addOption(projectFlag())
    .addOption(jsonFlag());
}
