import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { beside, type Verdict } from "./harness.ts";

const { extract }: { extract(html: string): Promise<unknown> } = await import(
  pathToFileURL(beside("../../dist/bundle/index.js")).href
);

const SAMPLED_PAGES = 300;
const CPU_TARGET = 0.25;
const GROWTH = 10;
/** Linear growth is 1, and quadratic 10. */
const GROWTH_TARGET = 1.5;

export async function cpuMs(pages: string[], work: (html: string) => unknown): Promise<number> {
  const before = process.cpuUsage();
  for (const html of pages) await work(html);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / pages.length;
}

export function samplePages(): string[] {
  const folder = process.env.BENCH_PAGES;
  if (!folder) throw new Error("set BENCH_PAGES to a folder of .html or .html.gz files, such as a corpus's html/.");
  const files = readdirSync(folder).filter((name) => /\.html(?:\.gz)?$/.test(name));
  const step = Math.ceil(files.length / SAMPLED_PAGES);
  const read = (name: string) =>
    name.endsWith(".gz") ? gunzipSync(readFileSync(join(folder, name))) : readFileSync(join(folder, name));
  return files.filter((_, index) => index % step === 0).map((name) => String(read(name)));
}

/** CPU time a page for the default chain, with metadata and Markdown, against Readability on linkedom. */
export async function extraction(): Promise<Verdict[]> {
  const pages = samplePages();
  const measured = async (work: (html: string) => unknown) => {
    // The first pass is for the compiler.
    await cpuMs(pages, work);
    return cpuMs(pages, work);
  };
  const ours = await measured(extract);
  const peer = await measured((html) => new Readability(parseHTML(html).document).parse());
  console.log(`${pages.length} pages: scrapai ${ours.toFixed(1)} ms of CPU a page, Readability ${peer.toFixed(1)} ms`);
  return [
    {
      name: "CPU time a page, against Readability",
      ratio: ours / peer,
      target: `at most ${CPU_TARGET}`,
      met: ours / peer <= CPU_TARGET,
    },
  ];
}

const sentence = (number: number) =>
  `The committee met on day ${number} to talk about the bridge, and the meeting ran long into the evening. `;

/** Each makes one part of a page; a usual page of about 200 kB has 1,500. */
const SHAPES: Record<string, [open: string, part: (number: number) => string]> = {
  paragraphs: ["<article>", (number) => `<p>${sentence(number)}</p>`],
  "one paragraph": ["<p>", (number) => `${sentence(number)}<b>Indeed.</b> `],
  headings: [
    "<article>",
    (number) => `<h1>Part ${number}</h1><time>1 May 2020</time><p class="author">By Ann Lee ${sentence(number)}</p>`,
  ],
  table: ["<table><tr><th>Day<th>Note", (number) => `<tr><td>${number}<td>${sentence(number)}`],
  teasers: [
    `<p>${sentence(0).repeat(5)}</p><ul>`,
    (number) => `<li><a href="/${number}"><img src="/${number}.jpg">${sentence(number)}</a>`,
  ],
};

/** Whether the time for each byte stays the same at ten times the usual size. */
export async function growth(): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [name, [open, part]] of Object.entries(SHAPES)) {
    const pageOf = (parts: number) =>
      `<title>A long report</title>${open}${Array.from({ length: parts }, (_, number) => part(number)).join("")}`;
    const [usual, large] = [Array(GROWTH * 2).fill(pageOf(1500)), Array(4).fill(pageOf(1500 * GROWTH))];
    await cpuMs(usual, extract);
    const [usualMs, largeMs] = [await cpuMs(usual, extract), await cpuMs(large, extract)];
    console.log(`${name}: ${usualMs.toFixed(0)} ms, and ${largeMs.toFixed(0)} ms at ${GROWTH} times the size`);
    const ratio = largeMs / usualMs / GROWTH;
    verdicts.push({
      name: `time for each byte at ${GROWTH} times the size, ${name}`,
      ratio,
      target: `at most ${GROWTH_TARGET}`,
      met: ratio <= GROWTH_TARGET,
    });
  }
  return verdicts;
}
