// Whether `health` finds the redesigns that break a field, and `repair` restores the fields.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileFor, type GeneratedSite, generatedSites, isWanted, serveFolder } from "./generated-sites.ts";
import { atLeast, atMost, built, inEmptyFolder, type Verdict } from "./harness.ts";
import { MUTATIONS, redesignOf } from "./mutations.ts";

type Selectors = Record<string, string>;

/** Model-written from a look at each theme, as a user might write them. Those that `new` learns are tried too. */
const WRITTEN: Record<string, Selectors> = JSON.parse(
  readFileSync(new URL("../selectors.json", import.meta.url), "utf8"),
);
const KINDS = Object.keys(MUTATIONS);
const RECIPES = [
  ...KINDS.map((kind) => [kind]),
  ["renamed classes", "added wrappers"],
  ["hashed classes", "changed tags"],
  ["renamed classes", "reordered blocks"],
  ["changed tags", "reordered blocks", "added wrappers"],
  KINDS.slice(1),
];
const SEED = process.env.BENCH_SEED ?? "1";
const JUDGED_PAGES = 20;
const CONTROL_LIMITS = [3, 4, 5, 8];

const counts = {
  redesigns: 0,
  breaking: 0,
  found: 0,
  controls: 0,
  alarms: 0,
  broken: 0,
  restored: 0,
  changed: 0,
  wrong: 0,
};
const note = (...words: unknown[]) => process.env.BENCH_VERBOSE && console.log("  ", ...words);
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The judge shares no code with the repair. */
function agrees(field: string, given: string | undefined, wanted: string): boolean {
  if (given === undefined) return false;
  if (field !== "content")
    return field === "date"
      ? given.slice(0, 10) === wanted.slice(0, 10)
      : given.replace(/\s/g, "") === wanted.replace(/\s/g, "");
  const left = wordsOf(wanted);
  const total = left.length + wordsOf(given).length;
  const shared = wordsOf(given).filter((word) => left.includes(word) && left.splice(left.indexOf(word), 1));
  return (2 * shared.length) / total >= 0.9;
}

/** Each field as `custom` gives it with this selector alone; title, author and date fall back if they have none. */
async function valuesOf(
  html: string,
  url: string,
  selectors: Selectors,
  fields: string[],
): Promise<Record<string, string | undefined>> {
  const { extract } = await built("index.js");
  const values: Record<string, string | undefined> = {};
  for (const field of fields) {
    const settings = {
      CUSTOM_SELECTORS: { content: "body", ...(selectors[field] && { [field]: selectors[field] }) },
      MIN_TITLE_CHARS: 0,
      MIN_CONTENT_CHARS: 0,
      REJECT_WALLS: false,
    };
    const { article } = await extract(html, { url, order: ["custom"], settings });
    const name = field === "date" ? "published_date" : field;
    const isOwn = !selectors[field] || (article?.metadata.provenance[name] ?? "selector") === "selector";
    values[field] = (isOwn && (article?.[name] ?? article?.metadata[name])) || undefined;
  }
  return values;
}

async function trial(
  site: GeneratedSite,
  others: GeneratedSite[],
  written: Selectors | undefined,
  dataDir: string,
): Promise<void> {
  const [{ writeSpider }, { crawl }, { health }, { repair }] = await Promise.all(
    ["app/spiders/new/new.js", "index.js", "app/upkeep/health/health.js", "app/upkeep/repair.js"].map(built),
  );
  const server = await serveFolder(join(site.folder, "before"));
  const [file, original] = [join(dataDir, "site.json"), join(dataDir, "original.json")];
  const read = () => JSON.parse(readFileSync(file, "utf8"));
  const check = async (limit = 5) =>
    (await health(file, { dataDir, limit, minContentLength: 50 }, () => {})).spiders[0];
  try {
    await writeSpider(
      `${server.url}/`,
      { output: file, requests: 60, settings: { AUTOTHROTTLE_ENABLED: false } },
      () => {},
    );
    const definition = read();
    if (written)
      Object.assign(definition.settings, { CUSTOM_SELECTORS: written, EXTRACTOR_ORDER: ["custom", "learned"] });
    const selectors: Selectors = definition.settings.CUSTOM_SELECTORS ?? {};
    for (const path of [file, original]) writeFileSync(path, JSON.stringify(definition));
    await crawl(file, { dataDir });

    // The newest are those that no crawl has stored, and so no repair has seen.
    const paths = Object.keys(site.truth.articles)
      .sort((a, b) => Number(site.truth.articles[b]?.isNew) - Number(site.truth.articles[a]?.isNew))
      .slice(0, JUDGED_PAGES);
    const pagesNow = () => paths.map((path) => server.redesign(readFileSync(fileFor(server.root, path) ?? "", "utf8")));
    const readAll = (pages: string[], own: Selectors, fields: string[]) =>
      Promise.all(pages.map((html, index) => valuesOf(html, server.url + paths[index], own, fields)));
    server.root = join(site.folder, "after");
    const fields = Object.keys(selectors);
    const right = await readAll(pagesNow(), selectors, fields);
    const shareRight = (values: typeof right, field: string) =>
      right.filter((wanted, index) =>
        wanted[field] === undefined ? true : agrees(field, values[index]?.[field], wanted[field]),
      ).length / right.length;
    for (const limit of CONTROL_LIMITS) {
      const { diagnosis, findings } = await check(limit);
      counts.controls++;
      if (diagnosis !== "healthy") note("FALSE ALARM", counts.alarms++, findings);
    }

    const designs = [
      ...RECIPES.map((kinds) => ({
        name: kinds.join(" + "),
        root: server.root,
        redesign: redesignOf(kinds, `${SEED} ${site.name} ${Boolean(written)} ${kinds}`),
      })),
      ...others.map(({ name, folder }) => ({ name, root: join(folder, "after"), redesign: (html: string) => html })),
    ];
    for (const { name, root, redesign } of designs) {
      Object.assign(server, { root, redesign });
      copyFileSync(original, file);
      const pages = pagesNow();
      const before = await readAll(pages, selectors, fields);
      const broken = fields.filter((field) => shareRight(before, field) < 0.5);
      counts.redesigns++;
      if (broken.length > 0) {
        counts.breaking++;
        const { diagnosis } = await check();
        if (diagnosis === "redesign") counts.found++;
        else note("NOT FOUND", name, broken, diagnosis);
      }
      const report = await repair(file, { dataDir, pages: 12, apply: true }, () => {});
      const mended: Selectors = read().settings.CUSTOM_SELECTORS ?? {};
      const changed = fields.filter((field) => mended[field] !== selectors[field]);
      const after = await readAll(pages, mended, changed);
      for (const field of new Set([...broken, ...changed])) {
        const isRight = changed.includes(field) && shareRight(after, field) >= 0.9;
        // A selector that finds nothing leaves the page to the fallback; one that finds another value is wrong.
        const isWrong =
          changed.includes(field) &&
          right.some(
            (wanted, index) =>
              after[index]?.[field] !== undefined &&
              wanted[field] !== undefined &&
              !agrees(field, after[index]?.[field], wanted[field]),
          );
        counts.broken += Number(broken.includes(field));
        counts.restored += Number(broken.includes(field) && isRight);
        counts.changed += Number(changed.includes(field));
        counts.wrong += Number(isWrong);
        if (isWrong || !isRight)
          note(
            isWrong ? "WRONG" : "NOT RESTORED",
            name,
            field,
            mended[field],
            shareRight(after, field),
            report.fields.find(({ key }: { key: string }) => key.endsWith(field))?.fault,
          );
      }
    }
    console.log(`${site.name}, ${written ? "written" : "learned"} selectors ${JSON.stringify(selectors)}`);
  } finally {
    server.stop();
  }
}

export async function redesigns(): Promise<Verdict[]> {
  const sites = generatedSites().filter(({ name }) => WRITTEN[name]);
  for (const site of sites.filter(({ name }) => isWanted(name))) {
    const themes = sites.filter(({ name }) => name !== site.name && name.split("-")[0] === site.name.split("-")[0]);
    for (const written of [undefined, WRITTEN[site.name]])
      await inEmptyFolder((folder) => trial(site, themes, written, folder));
  }
  console.log(counts);
  return [
    atLeast("redesigns that break a field and that health finds", counts.found / counts.breaking, 0.95),
    atMost("false alarms on unchanged sites", counts.alarms / counts.controls, 0.02),
    atLeast("broken fields that repair restores", counts.restored / counts.broken, 0.9),
    atMost("wrong selectors among those applied", counts.wrong / counts.changed, 0),
  ];
}
