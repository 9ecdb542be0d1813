// What `new` is asked to do. It is plain data, so that it can be handed to a worker thread.
import { type BuildOptions, buildSpider, type Spider } from "../spider/spider.ts";

/** A value that the user has seen on a page, such as "£40" for `price`. */
export interface FieldExample {
  field: string;
  value: string;
}

export interface SpiderBrief {
  /** The site, a folder of it, or a page that shows the examples. */
  url: string;
  name: string;
  format: "yaml" | "json";
  /** Whether each row of the page's table or list is to be an item. */
  rows: boolean;
  /** How many requests the sample may take. */
  requests: number;
  examples: FieldExample[];
  /** Further pages that show the examples. */
  exampleUrls: string[];
  /** They apply to the sample, and are then written into the spider. */
  settings: Record<string, unknown>;
  /** How the user spells these options, for errors and advice. */
  optionNames: Record<"example" | "exampleUrl" | "requests" | "rows", string>;
}

/** Nothing is known of the site yet, so the sample keeps fragments, takes any title and does not wait long. */
const SCOUT_SETTINGS = { HASH_ROUTES: true, MIN_TITLE_CHARS: 1, DOWNLOAD_TIMEOUT: 30 };

/** The spider that fetches the sample. It has one start URL and no rules. @throws ConfigError for a bad setting */
export function scoutFor({ url, name, settings }: SpiderBrief, options: BuildOptions): Spider {
  return buildSpider({ name, start_urls: [url], settings: { ...SCOUT_SETTINGS, ...settings } }, options);
}
