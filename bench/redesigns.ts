// Whether `health` finds the redesigns that break a field, and `repair` restores the fields.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileFor, type GeneratedSite, generatedSites, isWanted, serveFolder } from "./generated-sites.ts";
import { atLeast, atMost, built, type Client, type Verdict, withClient } from "./harness.ts";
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
/** A field is broken if it is right on less than this share of those pages, and restored from the second on. */
const BROKEN_SHARE = 0.5;
const RESTORED_SHARE = 0.9;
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

type Values = Record<string, string | undefined>;

/** One site with one spider, which has been crawled once. */
interface Trial {
  scrapai: Client;
  server: Awaited<ReturnType<typeof serveFolder>>;
  /** The spider's file, and its text before any repair. */
  file: string;
  original: string;
  selectors: Selectors;
  /** The pages that are judged, and their values in the original design. */
  paths: string[];
  right: Values[];
}

const selectorsIn = (file: string): Selectors => JSON.parse(readFileSync(file, "utf8")).settings.CUSTOM_SELECTORS ?? {};

/** What the selectors give on the judged pages, as the server has them now. */
function readNow({ server, paths }: Pick<Trial, "server" | "paths">, selectors: Selectors, fields: string[]) {
  const pageAt = (path: string) => server.redesign(readFileSync(fileFor(server.root, path) ?? "", "utf8"));
  return Promise.all(paths.map((path) => valuesOf(pageAt(path), server.url + path, selectors, fields)));
}

function shareRight({ right }: Trial, values: Values[], field: string): number {
  const isRight = (wanted: Values, index: number) =>
    wanted[field] === undefined || agrees(field, values[index]?.[field], wanted[field]);
  return right.filter(isRight).length / right.length;
}

/** A selector that finds nothing leaves the page to the fallback; one that finds another value is wrong. */
function givesWrongValue({ right }: Trial, values: Values[], field: string): boolean {
  return right.some((wanted, index) => {
    const given = values[index]?.[field];
    return given !== undefined && wanted[field] !== undefined && !agrees(field, given, wanted[field]);
  });
}

const checkHealth = async ({ scrapai, file }: Trial, limit = 5) =>
  (await scrapai.health(file, { limit, minContentLength: 50 })).spiders[0];

async function judgeRepair(trial: Trial, design: string, broken: string[]): Promise<void> {
  const report = await trial.scrapai.repair(trial.file, { apply: true });
  const mended = selectorsIn(trial.file);
  const changed = Object.keys(trial.selectors).filter((field) => mended[field] !== trial.selectors[field]);
  const after = await readNow(trial, mended, changed);
  counts.broken += broken.length;
  counts.changed += changed.length;
  for (const field of new Set([...broken, ...changed])) {
    const share = shareRight(trial, after, field);
    const isRight = changed.includes(field) && share >= RESTORED_SHARE;
    const isWrong = changed.includes(field) && givesWrongValue(trial, after, field);
    counts.restored += Number(broken.includes(field) && isRight);
    counts.wrong += Number(isWrong);
    const fault = report.fields.find(({ key }: { key: string }) => key.endsWith(field))?.fault;
    if (isWrong) console.log("  WRONG", design, field, mended[field], share);
    else if (!isRight) note("NOT RESTORED", design, field, mended[field], share, fault);
  }
}

/** For the design that the server has now. */
async function judgeDesign(trial: Trial, design: string): Promise<void> {
  writeFileSync(trial.file, trial.original);
  const fields = Object.keys(trial.selectors);
  const before = await readNow(trial, trial.selectors, fields);
  const broken = fields.filter((field) => shareRight(trial, before, field) < BROKEN_SHARE);
  counts.redesigns++;
  if (broken.length > 0) {
    counts.breaking++;
    const { diagnosis } = await checkHealth(trial);
    if (diagnosis === "redesign") counts.found++;
    else note("NOT FOUND", design, broken, diagnosis);
  }
  await judgeRepair(trial, design, broken);
}

async function prepare(
  scrapai: Client,
  server: Trial["server"],
  site: GeneratedSite,
  written: Selectors | undefined,
): Promise<Trial> {
  const settings = { AUTOTHROTTLE_ENABLED: false };
  const { path: file, text } = await scrapai.new(`${server.url}/`, { output: "site.json", settings });
  const definition = JSON.parse(text);
  if (written)
    Object.assign(definition.settings, { CUSTOM_SELECTORS: written, EXTRACTOR_ORDER: ["custom", "learned"] });
  const original = JSON.stringify(definition);
  writeFileSync(file, original);
  await scrapai.crawl(file);
  // The newest are those that no crawl has stored, and so no repair has seen.
  const paths = Object.keys(site.truth.articles)
    .sort((a, b) => Number(site.truth.articles[b]?.isNew) - Number(site.truth.articles[a]?.isNew))
    .slice(0, JUDGED_PAGES);
  server.root = join(site.folder, "after");
  const selectors = selectorsIn(file);
  const right = await readNow({ server, paths }, selectors, Object.keys(selectors));
  return { scrapai, server, file, original, selectors, paths, right };
}

/** `others` are the same site in other themes. */
async function tryDesigns(
  scrapai: Client,
  site: GeneratedSite,
  others: GeneratedSite[],
  written: Selectors | undefined,
): Promise<void> {
  const server = await serveFolder(join(site.folder, "before"));
  try {
    const trial = await prepare(scrapai, server, site, written);
    for (const limit of CONTROL_LIMITS) {
      const { diagnosis, findings } = await checkHealth(trial, limit);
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
      await judgeDesign(trial, name);
    }
    console.log(`${site.name}, ${written ? "written" : "learned"} selectors ${JSON.stringify(trial.selectors)}`);
  } finally {
    server.stop();
  }
}

export async function redesigns(): Promise<Verdict[]> {
  const sites = generatedSites().filter(({ name }) => WRITTEN[name]);
  for (const site of sites.filter(({ name }) => isWanted(name))) {
    const themes = sites.filter(({ name }) => name !== site.name && name.split("-")[0] === site.name.split("-")[0]);
    for (const written of [undefined, WRITTEN[site.name]])
      await withClient((scrapai) => tryDesigns(scrapai, site, themes, written));
  }
  console.log(counts);
  return [
    atLeast("redesigns that break a field and that health finds", counts.found / counts.breaking, 0.95),
    atMost("false alarms on unchanged sites", counts.alarms / counts.controls, 0.02),
    atLeast("broken fields that repair restores", counts.restored / counts.broken, 0.9),
    atMost("wrong selectors among those applied", counts.wrong / counts.changed, 0),
  ];
}
