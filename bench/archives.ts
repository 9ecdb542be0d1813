// `extract-all` on the real pages as a WARC file: its speed against one thread of Readability, and its memory at ten times the size.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  built,
  CLI,
  inEmptyFolder,
  type Measurement,
  measureCold,
  rateOf,
  realPageCount,
  runMeasured,
  timesAtLeast,
  type Verdict,
} from "./harness.ts";
import { bytesOf, pageFiles } from "./saved-pages.ts";

const SPEED_TARGET = 8;
const GROWTH = 10;
const MEMORY_TARGET = 1.5;

/** As Common Crawl has them: a request, a response and a metadata record for each page, each gzipped alone. */
async function writeArchive(path: string, files: string[], copies: number): Promise<void> {
  const { newRecordId, recordBytes } = await built("archive/warc/write-record.js");
  const members = files.flatMap((file, number) => {
    const body = bytesOf(file);
    const header = `HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: ${body.length}\r\n\r\n`;
    const blocks = {
      request: Buffer.from(`GET /pages/${number} HTTP/1.1\r\nHost: site.example\r\n\r\n`),
      response: Buffer.concat([Buffer.from(header), body]),
      metadata: Buffer.from("fetchTimeMs: 100\r\n"),
    };
    const shared = { "WARC-Date": "2025-01-01T00:00:00Z", "WARC-Target-URI": `https://site.example/pages/${number}` };
    return Object.entries(blocks).map(([type, block]) =>
      gzipSync(recordBytes({ "WARC-Type": type, "WARC-Record-ID": newRecordId(), ...shared }, block)),
    );
  });
  const bytes = Buffer.concat(members);
  for (let copy = 0; copy < copies; copy++) appendFileSync(path, bytes);
}

function measureExtractAll(files: string[], copies: number): Promise<Measurement> {
  return inEmptyFolder(async (folder) => {
    await writeArchive(join(folder, "pages.warc.gz"), files, copies);
    const args = [CLI, "extract-all", "pages.warc.gz", "-o", "items.jsonl", "--json", "--log-level", "warning"];
    const { printed, seconds, cpuSeconds, peakMb } = runMeasured("extract-all", args, folder);
    const { items, without_item } = JSON.parse(printed);
    const pages = items + without_item;
    console.log(
      `extract-all: ${pages} pages, ${items} items, ${seconds.toFixed(1)} s, ${(pages / seconds).toFixed(0)} pages/s, ${cpuSeconds.toFixed(1)} s of CPU, peak ${peakMb.toFixed(0)} MB`,
    );
    return { pages, items, seconds, cpuSeconds, peakMb };
  });
}

export async function archives(): Promise<Verdict[]> {
  const files = pageFiles().slice(0, realPageCount());
  const ours = await measureExtractAll(files, 1);
  const peer = await measureCold("Readability", files);
  const memory = (await measureExtractAll(files, GROWTH)).peakMb / ours.peakMb;
  return [
    timesAtLeast("extract-all, against one thread of Readability", rateOf(ours) / rateOf(peer), SPEED_TARGET),
    {
      name: `extract-all's memory at ${GROWTH} times the size`,
      ratio: memory,
      target: `at most ${MEMORY_TARGET}`,
      met: memory <= MEMORY_TARGET,
    },
  ];
}
