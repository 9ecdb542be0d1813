import { built, measureCold, sizeFrom, timesAtLeast, type Verdict } from "./harness.ts";
import { bytesOf, sampledFiles } from "./saved-pages.ts";

/** Of the WCXB corpus's 1,354 pages, this takes every fourth: 339. */
const COLD_PAGES = 340;
const CPU_TARGET = 4;
const SAMPLED_PAGES = 300;
const GROWTH = 10;
/** Linear growth is 1, and quadratic 10. */
const GROWTH_TARGET = 1.5;
const TEASERS_TARGET = 1.2;

export async function cpuMs(pages: string[], work: (html: string) => unknown): Promise<number> {
  const before = process.cpuUsage();
  for (const html of pages) await work(html);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / pages.length;
}

export const samplePages = () => sampledFiles(SAMPLED_PAGES).map((file) => String(bytesOf(file)));

/** The CPU time of a whole process, with its start and V8's compiler and collector threads, against Readability on linkedom. */
export async function extraction(): Promise<Verdict[]> {
  const files = sampledFiles(sizeFrom("BENCH_COLD_PAGES", COLD_PAGES));
  const ours = await measureCold("scrapai", files);
  const peer = await measureCold("Readability", files);
  const [ourMs, peerMs] = [ours, peer].map(({ cpuSeconds, pages }) => ((cpuSeconds * 1000) / pages).toFixed(1));
  console.log(`${files.length} pages: scrapai ${ourMs} ms of CPU a page, Readability ${peerMs} ms`);
  return [
    timesAtLeast("pages for the same CPU time, against Readability", peer.cpuSeconds / ours.cpuSeconds, CPU_TARGET),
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
  const { extract } = await built("bundle/index.js");
  const verdicts: Verdict[] = [];
  for (const [name, [open, part]] of Object.entries(SHAPES)) {
    const pageOf = (parts: number) =>
      `<title>A long report</title>${open}${Array.from({ length: parts }, (_, number) => part(number)).join("")}`;
    const [usual, large] = [Array(GROWTH * 2).fill(pageOf(1500)), Array(4).fill(pageOf(1500 * GROWTH))];
    await cpuMs(usual, extract);
    const [usualMs, largeMs] = [await cpuMs(usual, extract), await cpuMs(large, extract)];
    console.log(`${name}: ${usualMs.toFixed(0)} ms, and ${largeMs.toFixed(0)} ms at ${GROWTH} times the size`);
    const ratio = largeMs / usualMs / GROWTH;
    const target = name === "teasers" ? TEASERS_TARGET : GROWTH_TARGET;
    verdicts.push({
      name: `time for each byte at ${GROWTH} times the size, ${name}`,
      ratio,
      target: `at most ${target}`,
      met: ratio <= target,
    });
  }
  return verdicts;
}
