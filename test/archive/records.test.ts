import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { entriesOf, FIRST_POSITION } from "../../src/archive/entries.ts";
import { listInputs } from "../../src/archive/inputs.ts";
import { ByteSource } from "../../src/archive/warc/byte-source.ts";
import { asWhole, byRecord, plain, record, SITE, zip } from "../helpers/warc.ts";
import { collect, workspace } from "../helpers/workspace.ts";

const RUNS = { seed: 17, numRuns: 60 };

const resource = (number, content = `text ${number} `.repeat(40), fields) =>
  record("resource", `${SITE}/${number}`, content, fields);
const five = (fields) => [0, 1, 2, 3, 4].map((number) => resource(number, undefined, fields));

async function read(space, name, bytes, from = FIRST_POSITION) {
  const { files } = await listInputs([space.write(name, bytes)], new AbortController().signal);
  const entries = await collect(entriesOf(files, from));
  const captures = entries.flatMap(({ capture }) => capture ?? []);
  const numbers = captures.map(({ url }) => Number(url.split("/").at(-1)));
  return { entries, captures, numbers, damage: entries.flatMap(({ damage }) => damage ?? []) };
}

/** As bgzip does it: members that take no notice of the records. */
function inBlocks(records) {
  const all = plain(records);
  return byRecord(
    Array.from({ length: Math.ceil(all.length / 333) }, (_, at) => all.subarray(at * 333, at * 333 + 333)),
  );
}

const FORMS = {
  "a.warc": plain,
  "records.warc.gz": byRecord,
  "whole.warc.gz": asWhole,
  "blocks.warc.gz": inBlocks,
  "stored.wacz": (records) => zip({ "pages/pages.jsonl": "{}", "archive/a.warc.gz": byRecord(records) }),
  "deflated.wacz": (records) =>
    zip({ "../a.warc": plain(records.slice(0, 1)), "b.warc.gz": byRecord(records.slice(1)) }, { deflates: true }),
};

test("any blocks come back as they were, in every form, and reading can go on after any entry", async () => {
  const space = workspace();
  const block = fc.oneof(
    fc.uint8Array({ maxLength: 600 }),
    fc.constantFrom(resource(9), gzipSync(resource(9)), "\r\n\r\n"),
  );
  const blocks = fc.array(block, { minLength: 2, maxLength: 5 });
  const check = fc.asyncProperty(blocks, fc.constantFrom(...Object.keys(FORMS)), fc.nat(), async (given, name, at) => {
    const bytes = FORMS[name](given.flatMap((one, number) => [resource(number, one), record("request", SITE, "")]));
    const { entries, captures, damage } = await read(space, name, bytes);
    expect(damage).toEqual([]);
    expect(captures.map(({ payload }) => payload)).toEqual(given.map((one) => Buffer.from(one)));
    const done = at % entries.length;
    expect((await read(space, name, bytes, entries[done].after)).entries).toEqual(entries.slice(done + 1));
  });
  await fc.assert(check, RUNS);
});

test("records that span many pieces of the file are whole", async () => {
  const space = workspace();
  const blocks = [randomBytes(600_000), Buffer.alloc(900_000, "ab"), randomBytes(10)];
  for (const name of ["a.warc", "records.warc.gz", "whole.warc.gz", "deflated.wacz"]) {
    const { captures } = await read(space, name, FORMS[name](blocks.map((block, number) => resource(number, block))));
    expect(captures.map(({ payload }, number) => payload.equals(blocks[number]))).toEqual([true, true, true]);
  }
});

test.each([
  ["plain, with digests", "a.warc", (one) => one, {}],
  ["gzipped, without digests", "a.warc.gz", gzipSync, { "WARC-Block-Digest": null }],
])("%s: a record that is cut short or overwritten anywhere is lost alone, and named", async (_, name, pack, fields) => {
  const space = workspace();
  const parts = five(fields).map((one) => pack(one));
  const harms = {
    cut: (part, at) => part.subarray(0, at),
    overwrite: (part, at) => Buffer.from(part).fill(0xff, at, at + 3),
  };
  const harm = fc.constantFrom(...Object.keys(harms));
  const check = fc.asyncProperty(fc.nat(4), harm, fc.nat(), async (victim, how, place) => {
    // Nothing checks gzip's first ten bytes, or the values in a plain header.
    const firstChecked = name === "a.warc" ? parts[victim].indexOf("text") : 10;
    const first = how === "cut" ? 1 : firstChecked;
    const at = first + (place % (parts[victim].length - first - 12));
    const { captures, numbers, damage } = await read(
      space,
      name,
      plain(parts.with(victim, harms[how](parts[victim], at))),
    );
    expect(numbers).toEqual([0, 1, 2, 3, 4].toSpliced(victim, 1));
    expect(captures.map(({ payload }) => String(payload))).toEqual(numbers.map((n) => `text ${n} `.repeat(40)));
    expect(damage).toMatchObject([{ offset: plain(parts.slice(0, victim)).length }]);
  });
  await fc.assert(check, RUNS);
});

test.each([
  ["too long", 700],
  ["too short", 100],
  ["past the end of the file", 10_000],
  ["past the limit", 10 ** 12],
  ["no number", "many"],
])("a Content-Length that is %s takes no other record with it", async (_, length) => {
  const space = workspace();
  const records = five().with(1, resource(1, undefined, { "Content-Length": length, "WARC-Block-Digest": null }));
  for (const name of ["a.warc", "records.warc.gz", "whole.warc.gz"]) {
    const { numbers, damage } = await read(space, name, FORMS[name](records));
    expect([numbers, damage.length], name).toEqual([[0, 2, 3, 4], 1]);
  }
});

test("a file that is gzipped whole, or zipped, gives the records before its end", async () => {
  const space = workspace();
  const records = [0, 1, 2, 3, 4].map((number) => resource(number, randomBytes(2000), { "WARC-Block-Digest": null }));
  for (const name of ["whole.warc.gz", "stored.wacz"]) {
    const { numbers, damage } = await read(space, name, FORMS[name](records).subarray(0, -1200));
    expect(numbers, name).toEqual([0, 1, 2, 3]);
    expect(damage.at(-1).message).toMatch(/at offset \d+.*: the record breaks off\.$/);
  }
});

test("what is no archive is said to be none", async () => {
  const space = workspace();
  const messageFor = async (name, bytes) =>
    (await read(space, name, bytes)).damage.map(({ message }) => message).join();
  expect(await messageFor("empty.warc", "")).toMatch(/empty\.warc: at offset 0: the file is empty\.$/);
  expect(await messageFor("empty.warc.gz", gzipSync(""))).toMatch(/the file is empty\.$/);
  expect(await messageFor("a.wacz", zip({ "a.warc": resource(1), "b.warc": "" }))).toMatch(/\(b\.warc\).*is empty\.$/);
  expect(await messageFor("notes.txt", "Some notes.\n".repeat(9))).toMatch(/no WARC record begins there\.$/);
  expect(await messageFor("photos.wacz", zip({ "a.jpg": "x" }))).toMatch(/holds no WARC file\.$/);
});

test("many wrong lengths do not have the file read again for each, and the records between them are found", async () => {
  const space = workspace();
  const numbers = Array.from({ length: 200 }, (_, number) => number);
  const bytes = plain(
    numbers.flatMap((number) => [resource(-1, "x", { "Content-Length": 10 ** 9 }), resource(number)]),
  );
  const reading = vi.spyOn(ByteSource.prototype, "from");
  onTestFinished(() => reading.mockRestore());
  const found = await read(space, "a.warc", bytes);
  expect([found.numbers, found.damage.length]).toEqual([numbers, 200]);
  expect(reading.mock.calls.length).toBeLessThan(30);
});

test("a block over the limit is passed over without being held", async () => {
  const video = resource(1, Buffer.alloc(65 * 2 ** 20), { "WARC-Block-Digest": null });
  const { captures, damage } = await read(
    workspace(),
    "a.warc.gz",
    plain([gzipSync(video, { level: 1 }), gzipSync(resource(2))]),
  );
  expect(captures.map(({ fault, payload }) => [fault?.code, payload.length < 2 ** 20])).toEqual([
    ["too_large", true],
    [undefined, true],
  ]);
  expect(damage).toEqual([]);
});
