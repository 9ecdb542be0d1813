import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { WARCRecord } from "warcio";
import { WARCSerializer } from "warcio/node";
import { extractAll } from "../../src/app/index.ts";
import { article, prose } from "../helpers/server.ts";
import { asWhole, byRecord, chunked, DATE, http, page, plain, record, response, SITE, zip } from "../helpers/warc.ts";
import { workspace } from "../helpers/workspace.ts";

const linesOf = (space, name = "out.jsonl") =>
  readFileSync(join(space.folder, name), "utf8").split("\n").filter(Boolean).map(JSON.parse);
const lastPart = ({ url }) => url.split("/").at(-1);
const reasonsOf = (space) =>
  Object.fromEntries(linesOf(space, "out.jsonl.skipped").map((line) => [lastPart(line), line.reason]));
const pages = (count, from = 0) => Array.from({ length: count }, (_, index) => page(`n${from + index}`));
const run = (space, paths, more, context) => space.run(extractAll, { paths, output: "out.jsonl", ...more }, context);

test("bodies are read as they were sent, or as an archive has decoded them", async () => {
  const space = workspace();
  const body = article("bridges");
  const gzip = { "Content-Encoding": "gzip" };
  const inChunks = { "Transfer-Encoding": "chunked" };
  const forms = {
    plain: [body, { "Content-Length": body.length }],
    chunked: [chunked(body), inChunks],
    gzip: [gzipSync(body), gzip],
    both: [chunked(gzipSync(body)), { ...gzip, ...inChunks }],
    deflate: [deflateSync(body), { "Content-Encoding": "deflate" }],
    "raw-deflate": [deflateRawSync(body), { "Content-Encoding": "deflate" }],
    brotli: [brotliCompressSync(body), { "Content-Encoding": "br" }],
    renamed: [body, { "X-Crawler-Content-Encoding": "gzip", "X-Crawler-Transfer-Encoding": "chunked" }],
    "stale-gzip": [body, { ...gzip, ...inChunks, "Content-Length": 300 }],
    "stale-brotli": [body, { "Content-Encoding": "br" }],
    "stale-deflate": [body, { "Content-Encoding": "deflate" }],
  };
  const records = Object.entries(forms).map(([name, [sent, headers]]) => response(`/${name}`, sent, { headers }));
  records.push(
    record("resource", `<${SITE}/resource>`, body, { "Content-Type": "text/html" }),
    record("response", `${SITE}/hinted`, `HTTP/1.1 103 Early Hints\r\n\r\n${http(body)}`),
  );
  const summary = await run(space, space.write("a.warc.gz", byRecord(records)));
  expect(summary).toMatchObject({ state: "finished", records: 13, items: 13, skipped_path: null });
  const rows = linesOf(space);
  expect(rows.map(lastPart)).toEqual([...Object.keys(forms), "resource", "hinted"]);
  expect(new Set(rows.map(({ content }) => content))).toEqual(new Set([prose("bridges").join("\n\n")]));
  expect(rows[1]).toMatchObject({ id: 2, title: "Report on bridges", scraped_at: new Date(DATE).toISOString() });
  expect(readdirSync(space.folder).sort()).toEqual(["a.warc.gz", "out.jsonl"]);
});

test("every record is accounted for, and nothing partial is an item", async () => {
  const space = workspace();
  const body = article("bridges");
  const gzip = { "Content-Encoding": "gzip" };
  const records = [
    record("warcinfo", null, "software: test"),
    record("request", `${SITE}/a/good`, "GET /a/good HTTP/1.1\r\n\r\n"),
    record("response", "dns:gazette.test", "127.0.0.1"),
    response("/flagged", body, { fields: { "WARC-Truncated": "length" } }),
    response("/short", body, { headers: { "Content-Length": 5000 } }),
    response("/renamed", body, { headers: { "Content-Length": body.length, "X-Crawler-Content-Length": 5000 } }),
    response("/chunks", chunked(body).subarray(0, -60), { headers: { "Transfer-Encoding": "chunked" } }),
    response("/half-gzip", gzipSync(body).subarray(0, -30), { headers: gzip }),
    response("/range", body, { status: 206, headers: { "Content-Range": "bytes 0-99/5000" } }),
    response("/bad-gzip", gzipSync(body).fill(7, 10, 200), { headers: gzip }),
    response("/bomb", gzipSync(Buffer.alloc(33 * 2 ** 20, " "), { level: 1 }), { headers: gzip }),
    response("/moved", "", { status: 301, headers: { Location: "/a/good" } }),
    response("/gone", body, { status: 404 }),
    response("/picture", "GIF89a", { headers: { "Content-Type": "image/gif" } }),
    response("/blank", "<title>Blank page</title><p>Soon."),
    record("response", `${SITE}/garbage`, "no header"),
    page("good"),
  ];
  space.write("a.warc", plain(records));
  const { status, stdout } = await space.command(["extract-all", "a.warc", "-o", "out.jsonl"]);
  expect(status).toBe(0);
  expect(stdout).toContain("out.jsonl finished: 1 item from 17 records of 1 file");
  expect(stdout).toMatch(/no item +13\n +truncated +6 .*other records +3 +1 warcinfo, 1 request, 1 response/s);
  expect(reasonsOf(space)).toEqual({
    ...Object.fromEntries(
      ["flagged", "short", "renamed", "chunks", "half-gzip", "range"].map((name) => [name, "truncated"]),
    ),
    ...{ "bad-gzip": "bad_encoding", bomb: "too_large", moved: "redirect", gone: "http_status" },
    ...{ picture: "not_html", blank: "too_short", garbage: "bad_record" },
  });
  expect(linesOf(space, "out.jsonl.skipped")[0]).toMatchObject({
    file: "a.warc",
    offset: plain(records.slice(0, 3)).length,
  });
});

test("charsets and relative dates are read as in a crawl at that time, in archives and in folders", async () => {
  const space = workspace();
  const latin = (head) => Buffer.from(article("cafés", { head }), "latin1");
  const dated = article("ferries").replace(
    "</h1>",
    '</h1><p class="byline">Published <time class="date">3 days ago</time></p>',
  );
  const headers = { "Content-Type": "text/html; charset=iso-8859-1" };
  space.write("in/a.warc", plain([response("/header", latin(""), { headers }), response("/dated", dated)]));
  space.write("in/deep/meta.html.gz", gzipSync(latin('<meta charset="windows-1252">')));
  space.write("in/linked.htm", article("tides").replace("next month", '<a href="vote.html">next month</a>'));
  space.write("in/notes.txt", "");
  const settings = { CUSTOM_SELECTORS: { title: "h1", content: "article", date: "time" } };
  expect(await run(space, ["in", "in/linked.htm"], { order: "custom,learned", settings })).toMatchObject({
    files: 3,
    other_files: 1,
    items: 4,
  });
  const [header, relative, meta, linked] = linesOf(space);
  expect([header.title, meta.title]).toEqual(["Report on cafés", "Report on cafés"]);
  expect(relative.published_date).toMatch(/^2021-03-01/);
  expect(linked.url).toMatch(/^file:\/\/.*\/in\/linked\.htm$/);
  expect(linked.markdown).toContain("[next month](vote.html)");
});

test("a revisit gets its original's body from any file of the run, or is said to have none", async () => {
  const space = workspace();
  const revisit = (name, fields, block = http("")) =>
    record("revisit", `${SITE}/${name}`, block, { "WARC-Truncated": "length", ...fields });
  const original = response("/first", gzipSync(article("tides")), {
    headers: { "Content-Encoding": "gzip" },
    fields: { "WARC-Payload-Digest": "sha1:AAAA" },
  });
  const revisits = [
    revisit("by-digest", { "WARC-Payload-Digest": "sha1:AAAA" }),
    revisit("by-id", { "WARC-Refers-To": `<urn:test:response:${SITE}/first>` }, ""),
    revisit(
      "by-date",
      { "WARC-Refers-To-Target-URI": `${SITE}/first`, "WARC-Refers-To-Date": DATE },
      http("", {}, 304),
    ),
    revisit("orphan", { "WARC-Payload-Digest": "sha1:BBBB" }),
  ];
  space.write("a.warc.gz", byRecord(revisits));
  // So deep in its member, the original has to be copied aside.
  space.write("b.warc.gz", asWhole([record("metadata", SITE, Buffer.alloc(400_000)), original]));
  await run(space, ["a.warc.gz", "b.warc.gz"], { shard: "1/2" });
  expect(linesOf(space).map((row) => [lastPart(row), row.title])).toEqual(
    ["by-digest", "by-id", "by-date"].map((name) => [name, "Report on tides"]),
  );
  expect(reasonsOf(space)).toEqual({ orphan: "no_original" });
  rmSync(join(space.folder, "out.jsonl"));
  expect(await run(space, "a.warc.gz")).toMatchObject({ items: 0, reasons: [{ reason: "no_original", count: 4 }] });
});

test("what warcio writes is read, also in a WACZ", async () => {
  const space = workspace();
  const written = WARCRecord.create(
    { url: `${SITE}/a/1`, type: "response", warcVersion: "WARC/1.1", httpHeaders: { "Content-Type": "text/html" } },
    (async function* () {
      yield Buffer.from(article("tides"));
    })(),
  );
  const bytes = Buffer.from(await WARCSerializer.serialize(written, { gzip: false }));
  space.write(
    "a.wacz",
    zip({ "datapackage.json": "{}", "archive/data.warc": bytes, "archive/more.warc.gz": byRecord(pages(2)) }),
  );
  expect(await run(space, "a.wacz")).toMatchObject({ records: 3, items: 3 });
});

test("a damaged archive gives all its good records, the offset, and status 1", async () => {
  const space = workspace();
  const [first, second, third] = pages(3).map((one) => gzipSync(one));
  space.write("a.warc.gz", plain([first, second.subarray(0, 200), third]));
  const { status, json, stderr } = await space.command(["extract-all", "a.warc.gz", "-o", "out.jsonl", "--json"]);
  expect(status).toBe(1);
  expect(json()).toMatchObject({
    items: 2,
    damage: [{ file: "a.warc.gz", offset: first.length }],
    error: { code: "damaged_archive" },
  });
  expect(stderr).toContain(`Reading went on at offset ${first.length + 200}.`);
  expect(linesOf(space).map(lastPart)).toEqual(["n0", "n2"]);
});

test("shards divide the files alike, wherever those lie and however they are named", async () => {
  const space = workspace();
  const names = [0, 1, 2, 3, 4].map((number) => `${number}.warc`);
  for (const [number, name] of names.entries())
    for (const folder of ["here", `there/${9 - number}`]) space.write(`${folder}/${name}`, page(`n${number}`));
  const share = async (paths, shard) => {
    await run(space, paths, { shard, force: true });
    return linesOf(space).map(lastPart).sort();
  };
  expect(await share("here", "1/2")).toEqual(["n0", "n2", "n4"]);
  expect(await share("there", "2/2")).toEqual(["n1", "n3"]);
  expect(await share("here", "9/9")).toEqual([]);
});

test("bad usage is refused before anything is written", async () => {
  const space = workspace();
  space.write("a.warc", page("one"));
  space.write("taken.jsonl", "mine\n");
  space.write("beside.jsonl.skipped", "mine\n");
  space.write("texts/notes.txt", "");
  for (const name of ["link.jsonl", "near.jsonl.skipped"]) symlinkSync("../a.warc", join(space.folder, "texts", name));
  const refusals = {
    "a.warc -o texts/link.jsonl --force": "it is one of the inputs",
    "a.warc -o texts/near.jsonl --force": "near.jsonl.skipped would be written too",
    "a.warc -o taken.jsonl": "taken.jsonl: it exists already. Name another output, or add --force",
    "a.warc -o beside.jsonl": "beside.jsonl.skipped: it exists already",
    "b.warc -o out.jsonl": 'b.warc: no such file. Did you mean "a.warc"?',
    "texts -o out.jsonl": "there is no archive and no HTML file",
    "a.warc -o out.csv": "only plain JSONL is written",
    "a.warc -o -": "resumed only in a file",
    "a.warc -o texts": "it is not a plain file",
    "a.warc -o out.jsonl --shard 0/2": "--shard: must be K/N with K from 1 to N",
    "a.warc -o out.jsonl --order best": "--order",
  };
  for (const [line, message] of Object.entries(refusals)) {
    const { status, stderr } = await space.command(["extract-all", ...line.split(" ")]);
    expect([status, stderr], line).toEqual([2, expect.stringContaining(message)]);
  }
  expect(readdirSync(space.folder).sort()).toEqual(["a.warc", "beside.jsonl.skipped", "taken.jsonl", "texts"]);
  expect(readFileSync(join(space.folder, "taken.jsonl"), "utf8")).toBe("mine\n");
});

test("interrupted work resumes only with the same inputs, options and output", async () => {
  const space = workspace();
  const archive = space.write("a.warc.gz", byRecord(pages(30)));
  const stop = new AbortController();
  const onProgress = ({ items }) => items >= 3 && stop.abort();
  const first = await run(space, archive, {}, { signal: stop.signal, onProgress });
  expect(first).toMatchObject({ state: "interrupted", items: linesOf(space).length });

  await expect(run(space, archive, { focus: "all" })).rejects.toThrow("begun with other options");
  await expect(run(space, [archive, space.write("b.warc", page("b"))])).rejects.toThrow(
    "b.warc was not among its inputs",
  );
  const output = join(space.folder, "out.jsonl");
  const written = readFileSync(output);
  writeFileSync(output, "x".repeat(written.length));
  await expect(run(space, archive)).rejects.toThrow("it has been changed since");
  writeFileSync(output, `${written}{"id": "half a li`);

  expect(await run(space, archive)).toMatchObject({ state: "finished", resumed: true, records: 30, items: 30 });
  expect(linesOf(space).map((row) => `n${row.id - 1}`)).toEqual(linesOf(space).map(lastPart));

  const again = new AbortController();
  await run(space, archive, { force: true }, { signal: again.signal, onProgress: () => again.abort() });
  appendFileSync(archive, gzipSync(page("more")));
  await expect(run(space, archive)).rejects.toThrow("a.warc.gz has changed");
});

test("after kill -9 nothing is lost or doubled, and meanwhile no second process may write", async () => {
  const space = workspace();
  const withGaps = (from) =>
    pages(20, from).flatMap((one, index) => [one, response(`/${from + index}`, "", { status: 404 })]);
  space.write("in/a.warc.gz", asWhole(withGaps(0)));
  space.write("in/b.warc.gz", byRecord(withGaps(20)));
  // It is slow enough for a checkpoint to come, and then hangs until it is killed.
  space.write(
    "slow.mjs",
    `const wait = (ms) => new Promise((done) => setTimeout(done, ms));
     export default { name: "slow", async onItem({ url }) {
       if (process.env.HANGS) await wait({ n5: 1100, n25: 25_000 }[url.split("/").at(-1)] ?? 0);
     } };`,
  );
  const args = ["extract-all", "in", "-o", "out.jsonl", "--json"];
  const env = { SCRAPAI_PLUGINS: "./slow.mjs" };
  const { child, done } = space.start(args, { env: { ...env, HANGS: "1" } });
  const checkpoint = () => JSON.parse(readFileSync(join(space.folder, "out.jsonl.progress/checkpoint.json"), "utf8"));
  await vi.waitFor(() => expect(checkpoint().counts.items).toBeGreaterThan(0), { timeout: 20_000 });
  await expect(run(space, "in", { force: true })).rejects.toMatchObject({ code: "already_running" });
  child.kill("SIGKILL");
  await done;

  expect((await space.cli(args, { env })).json()).toMatchObject({
    resumed: true,
    records: 80,
    items: 40,
    without_item: 40,
  });
  expect(linesOf(space).map(lastPart)).toEqual(Array.from({ length: 40 }, (_, number) => `n${number}`));
  expect(linesOf(space, "out.jsonl.skipped").map(lastPart)).toEqual(
    Array.from({ length: 40 }, (_, number) => `${number}`),
  );
  expect(existsSync(join(space.folder, "out.jsonl.progress"))).toBe(false);
  expect(existsSync(space.dataDir)).toBe(false);
});
