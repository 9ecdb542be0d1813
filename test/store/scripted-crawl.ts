// Crawls of a made-up site without a network. Its few pages copy, redirect to and link to each other, so that the
// results in one batch keep touching the same URLs and items.
import { asc, getTableColumns } from "drizzle-orm";
import { hashText, seededRandom } from "../../src/core/random.ts";
import { saveSpider } from "../../src/store/sql/spiders.ts";

export const HOST = "example.com";
export const target = (path) => ({ url: `https://${HOST}${path}`, key: `https://${HOST}${path}` });
export const ARTICLE = { rule: 0, callback: "parse_article", follow: true };
const ROWS = { rule: 1, callback: "rows", follow: true };

const PATHS = [
  ...Array.from({ length: 12 }, (_, index) => `/a/${index}`),
  ...["/a/1?sid=a1b2c3d4e5", "/a/1?sid=f6g7h8i9j0", "/a/2?PHPSESSID=1", "/a/2?PHPSESSID=2"],
];

export function itemAt(url, story, edition = 0) {
  const content = `${Array.from({ length: 60 }, (_, index) => `w${story}x${index}`).join(" ")} edition ${edition}`;
  const values = { title: `Story ${story}`, content, author: null, published_date: null, metadata: {} };
  return { url, source: "custom", extracted_at: "2025-01-01T00:00:00.000Z", ...values };
}

export function snapshotAt(url, body) {
  return { url, codec: "gzip", body: Buffer.from(body), charset: null, rendered: null, extras: null, pinned: false };
}

export async function planFor(connection, name, more = {}) {
  const { spider } = await connection.write(undefined, () => saveSpider(connection, "default", name, {}, null));
  return {
    spider,
    limits: { items: 0, pages: 0 },
    starts: [{ ...target("/"), route: { rule: null, callback: null, follow: true } }],
    generated: [],
    fingerprint: "same",
    skipKnown: false,
    trustsHistory: true,
    stopAfterKnownPages: 0,
    escapesTraps: true,
    overrides: {},
    takesDue: true,
    revisitAges: [],
    refresh: false,
    reset: false,
    ...more,
  };
}

/** What comes of a request. It depends only on the request and on `seed`. */
export function stepFor({ url, attempts, via, callback, extra, conditions }, seed) {
  const random = seededRandom(hashText(`${seed} ${url} ${attempts} ${via.length}`));
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const chance = (share) => random() < share;
  const some = (most, make) => Array.from({ length: Math.ceil(random() * most) }, make);
  const anyPage = () => target(pick(PATHS));
  const complete = (status, result) => ({ next: "complete", result: { reply: { status, etag: "tag" }, ...result } });
  const anyLink = () =>
    pick([
      ...Array(4).fill({ ...anyPage(), route: ARTICLE, depth: pick([1, 6]) }),
      { ...anyPage(), refusal: { code: "too_old", message: "it is too old" } },
      { ...anyPage(), route: { ...ARTICLE, extra: pick([{ row: { price: 1 } }, { feed: { title: "Fed" } }]) } },
      { ...anyPage(), route: { ...ROWS, extra: { source: "next" } } },
      { ...target(pick(["/rows/1", "/rows/2"])), route: ROWS },
      { ...target(pick(["/1.xml", "/2.xml"])), route: { ...ARTICLE, callback: null, extra: { kind: "sitemap" } } },
    ]);

  if (extra?.kind === "sitemap") {
    const entry = () => ({ ...anyPage(), route: ARTICLE, listedDate: pick(["2024-01-01", "2024-02-02"]) });
    return complete(200, { outcome: "followed", links: some(6, entry) });
  }
  if (callback === null) return complete(200, { outcome: "followed", links: PATHS.map(anyLink) });
  const reason = { code: "http_error", message: "it failed" };
  if (attempts === 0 && chance(0.1)) return { next: "retry", notBefore: 0, reason };
  if (via.length < 2 && chance(0.15)) return { next: "redirect", status: 301, target: anyPage(), route: ARTICLE };
  if (chance(0.1)) return complete(pick([404, 410]), { outcome: "failed", reason, tryNextRun: chance(0.3) });
  if (conditions && chance(0.5)) return complete(304, { outcome: "followed" });
  const page = { outcome: "stored", links: some(4, anyLink), snapshot: snapshotAt(url, seed), isReusable: true };
  if (callback === "rows") {
    const row = (story) => ({ key: `row ${story}`, item: itemAt(url, story, pick([0, 0, 1])) });
    return complete(200, { ...page, rowItems: some(3, () => row(pick([0, 1, 2, 3]))) });
  }
  return complete(200, {
    ...page,
    item: itemAt(url, pick([0, 0, 1, 2]), pick([0, 0, 1])),
    canonicalKey: chance(0.4) ? anyPage().key : undefined,
    parts: chance(0.1) ? [anyPage()] : undefined,
  });
}

/** The table that each column of ids refers to. */
const REFERENCES = {
  urlId: "urls",
  sitemapId: "urls",
  via: "urls",
  itemId: "items",
  duplicateOf: "items",
  previousId: "items",
  nextId: "items",
  snapshotId: "snapshots",
};
const TABLES = `urls items snapshots frontier changes itemPages itemSketches itemBands sitemapEntries trapNotes rowPages
  rowSightings runCounts`.split(/\s+/);

/** All that crawls have stored, with names in the place of ids, which need not be the same from one crawl to another. */
export async function storedState({ db, read, tables }) {
  const stored = {};
  for (const name of TABLES) {
    const [first] = Object.values(getTableColumns(tables[name]));
    stored[name] = await read(() => db.select().from(tables[name]).orderBy(asc(first)));
  }
  function nameOf(table, id) {
    const row = stored[table].find((other) => other.id === id);
    return row && (row.key ?? `${row.url} ${row.body}`);
  }
  function described({ id, seq, spiderId, versionId, previous, ...row }) {
    for (const [column, cell] of Object.entries(row)) {
      if (column in REFERENCES) row[column] = [cell].flat().map((one) => nameOf(REFERENCES[column], one));
      else if (Buffer.isBuffer(cell)) row[column] = hashText(cell.toString("hex"));
    }
    return JSON.stringify({ ...row, previous: previous && { ...JSON.parse(previous), id: undefined } });
  }
  const hasOrder = (name) => name === "changes" || name === "frontier";
  return Object.fromEntries(
    TABLES.map((name) => [name, hasOrder(name) ? stored[name].map(described) : stored[name].map(described).sort()]),
  );
}
