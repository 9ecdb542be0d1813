import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, CONCURRENCY, inEmptyFolder, runMeasured, type Verdict, withServer } from "./harness.ts";

const SITE = "/usr/share/doc/postgresql-doc-15/html";

/** `reextract`, with a change that rewrites every item, against the loopback crawl of the same pages. */
export function reextraction(): Promise<Verdict[]> {
  return withServer(["folder", SITE], (url) =>
    inEmptyFolder((folder) => {
      const timed = (command: string, more: object) => {
        const settings = {
          CONCURRENT_REQUESTS: CONCURRENCY,
          AUTOTHROTTLE_ENABLED: false,
          MIN_TITLE_CHARS: 1,
          MIN_CONTENT_CHARS: 1,
          ...more,
        };
        writeFileSync(
          join(folder, "bench.json"),
          JSON.stringify({ start_urls: [`${url}/index.html`], rules: [{ callback: "parse_article" }], settings }),
        );
        const { printed, seconds } = runMeasured(command, [CLI, command, "bench.json", "--json"], folder);
        const { pages, changed } = JSON.parse(printed);
        console.log(
          `${command}: ${pages} pages in ${seconds.toFixed(1)} s${changed === undefined ? "" : `, ${changed} changed`}`,
        );
        return seconds;
      };
      const ratio = timed("crawl", {}) / timed("reextract", { FIELDS: { heading: { css: "title::text" } } });
      return [{ name: "pages a second of reextract, against a crawl", ratio, target: "at least 1", met: ratio >= 1 }];
    }),
  );
}
