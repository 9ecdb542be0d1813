// A live WordPress, watched as the manual says: `new` once, then only `crawl-all` and `changes` each day.

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isWanted, sitesFolder } from "./generated-sites.ts";
import { ARTICLES, type Article } from "./generators/content.ts";
import { type LiveSite, serveWordPress, THEMES } from "./generators/wordpress.ts";
import { atLeast, beside, CLI, inEmptyFolder, runMeasured, type Verdict } from "./harness.ts";

const DAY_MS = 24 * 3_600_000;

interface Day {
  name: string;
  /** Since the first crawl. */
  number: number;
  edits: [action: string, subject: string][];
  /** Each is a change, its slug, and its changed fields or the slug that it moved to. */
  events: string[];
}

/** This WordPress gives no `lastmod`, so an edit waits for the day on which the revisit plan finds it. */
function daysFor(otherTheme: string): Day[] {
  const slugs = ARTICLES.filter(({ comments }: Article) => comments.length === 0).map(({ slug }) => slug);
  const [corrected = "", deleted = "", renamed = "", locked = "", discussed = "", retitled = ""] = slugs;
  const oldest = ARTICLES.toSorted((a, b) => a.date.localeCompare(b.date))[0]?.slug ?? "";
  return [
    { name: "an edit", number: 1, edits: [["correct", corrected]], events: [`changed ${corrected} content`] },
    { name: "a quiet day", number: 2, edits: [], events: [] },
    { name: "a new post", number: 3, edits: [["publish", "ferry"]], events: ["new ferry"] },
    { name: "a deletion", number: 4, edits: [["delete", deleted]], events: [`removed ${deleted}`] },
    {
      name: "a renamed slug",
      number: 5,
      edits: [["rename", renamed]],
      events: [`new ${renamed}-renamed`, `removed ${renamed} ${renamed}-renamed`],
    },
    {
      name: "a password and a first comment",
      number: 8,
      edits: [
        ["protect", locked],
        ["comment", discussed],
      ],
      events: [],
    },
    { name: "a late edit", number: 40, edits: [["retitle", retitled]], events: [`changed ${retitled} title`] },
    { name: "another theme", number: 72, edits: [["theme", otherTheme]], events: [] },
    { name: "the oldest post's deletion", number: 73, edits: [["delete", oldest]], events: [`removed ${oldest}`] },
    { name: "a quiet day", number: 74, edits: [], events: [] },
  ];
}

const slugOf = (url: string | undefined) => url?.split("/").at(-2) ?? [];

/** Gives the number of days with just the right events. */
function watch(site: LiveSite, days: Day[], folder: string): number {
  const start = Date.now();
  let lastSeq = 0;
  function crawlOn(day: number): string[] {
    const morning = String(start + day * DAY_MS);
    runMeasured("crawl-all", [beside("simulation/day.js"), join(folder, "data"), morning], folder);
    const { printed } = runMeasured("changes", [CLI, "changes", "--after", String(lastSeq)], folder);
    const rows = printed.split("\n").flatMap((line) => (line === "" ? [] : JSON.parse(line)));
    lastSeq = rows.at(-1)?.seq ?? lastSeq;
    return rows.map((row) => [row.change, slugOf(row.url), row.changed_fields, slugOf(row.moved_to)].flat().join(" "));
  }
  runMeasured("new", [CLI, "new", site.url, "--name", "news"], folder);
  runMeasured("import", [CLI, "spiders", "import", "spiders/news.yaml"], folder);
  console.log(`  first crawl: ${crawlOn(0).length} items`);
  return days.filter(({ name, number, edits, events }) => {
    for (const [action, subject] of edits) site.edit(action, subject);
    const given = crawlOn(number);
    const isRight = isDeepStrictEqual(given, events);
    console.log(
      `  day ${number}, ${name}: ${isRight ? "right" : `WRONG, ${given.length} events: ${given.slice(0, 8)}`}`,
    );
    return isRight;
  }).length;
}

export async function wordpress(): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [index, theme] of THEMES.entries()) {
    if (!isWanted(theme)) continue;
    console.log(theme);
    const days = daysFor(THEMES[(index + 1) % THEMES.length] as string);
    const site = await serveWordPress(sitesFolder(), theme);
    const right = await inEmptyFolder((folder) => watch(site, days, folder)).finally(site.stop);
    verdicts.push(atLeast(`${theme}: days with just the right events`, right / days.length, 1));
  }
  return verdicts;
}
