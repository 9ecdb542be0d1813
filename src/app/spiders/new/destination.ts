// What a new spider is called, where its file goes, and whether it may replace a file that is there.
import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { ConfigError } from "../../../core/errors.ts";
import { hostOf } from "../../../core/urls.ts";
import { fileStem, SPIDER_EXTENSIONS } from "../../../spider/file.ts";
import { spiderName } from "../../../spider/schema.ts";
import { httpUrl } from "../../../spider/values.ts";
import { checked } from "../../runtime/check.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { NEW_SPIDERS_FOLDER } from "./terms.ts";

export interface DestinationWish {
  url: string;
  /** Default: the output file's name, or else the host's. */
  name?: string | undefined;
  /** A `.yaml` or `.json` file. Default: `spiders/NAME.yaml`. */
  output?: string | undefined;
  /** Whether a file that is there may be replaced. */
  force?: boolean | undefined;
  /** Whether the spider is for the rows of a listing. */
  rows?: boolean | undefined;
}

export interface SpiderDestination {
  name: string;
  path: string;
  format: "yaml" | "json";
  /** The command that tries the spider, once its file is written. */
  next: string;
}

const MAX_NAME_CHARS = 100;

function nameOfParts(parts: string[]): string {
  const words = parts.join(" ").match(/[A-Za-z0-9]+/g) ?? ["site"];
  return words.join("_").slice(0, MAX_NAME_CHARS);
}

const bareHostOf = (url: URL) => hostOf(url).replace(/^www\./, "");

/** Such as `example_com`. */
export const nameAfterHost = (url: string) => nameOfParts([bareHostOf(new URL(url))]);

/** Such as `example_com_docs`, since a list may have several parts of one host. */
export function nameAfterAddress(url: string): string {
  const address = URL.parse(url);
  return nameOfParts(address ? [bareHostOf(address), address.port, address.pathname] : [url]);
}

export function existsAlready({ optionName }: Runtime, path: string): ConfigError {
  return new ConfigError({
    file: path,
    problem: "it exists already",
    fix: `Choose another ${optionName("name")} or ${optionName("output")}, or add ${optionName("force")}.`,
  });
}

const quotedForShell = (path: string) => (/^[\w./-]+$/.test(path) ? path : JSON.stringify(path));

/** Call it before `writeSpider`, so that a bad destination costs no request. It writes nothing. @throws ConfigError */
export function destinationOf(runtime: Runtime, wish: DestinationWish): SpiderDestination {
  const { output, force } = wish;
  const url = checked(httpUrl, wish.url, runtime.optionName("url"));
  const nameOfFile = output === undefined ? undefined : spiderName.safeParse(fileStem(output)).data;
  const name = checked(spiderName, wish.name ?? nameOfFile ?? nameAfterHost(url), runtime.optionName("name"));
  const path = runtime.path(output ?? join(NEW_SPIDERS_FOLDER, `${name}.yaml`));
  const extension = extname(path).toLowerCase();
  if (!SPIDER_EXTENSIONS.includes(extension))
    throw new ConfigError({
      key: runtime.optionName("output"),
      problem: `"${path}" is not a spider file's name`,
      fix: "End it in .yaml or .json.",
    });
  if (existsSync(path) && !force) throw existsAlready(runtime, path);
  return {
    name,
    path,
    format: extension === ".json" ? "json" : "yaml",
    next: `scrapai crawl ${output === undefined ? name : quotedForShell(path)} ${wish.rows ? `-o ${name}.csv` : "--limit 5"}`,
  };
}
