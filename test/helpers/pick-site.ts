// A small paper to pick from. Its stories differ in the ways that break a careless selector.
import { links, prose, serve } from "./server.ts";

export const STORIES = ["ferries", "bridges", "schools", "parks"];

/** Each story's ids are its own, the second has an extra box before its facts, and the last has no price. */
function story(topic, index, { extra = "" }) {
  const price = topic === STORIES.at(-1) ? "" : `<dt>Price</dt><dd>£${index + 4}</dd>`;
  const text = prose(topic).map((paragraph) => `<p>${paragraph}</p>`);
  return `<!doctype html><html lang="en"><head><title>The Gazette</title></head><body>
<nav>${links("/", ...STORIES.map((other) => `/news/${other}`))}</nav>
<main id="${topic}"><h1 id="about-${topic}">Report on ${topic}</h1>
<p class="deck">All about ${topic}${extra}</p>
<p class="credits"><span class="writer">Writer ${"ABCD"[index]}. Marlow</span> <time datetime="2026-03-0${index + 1}">last week</time></p>
<dl>${index === 1 ? "<dt>Place</dt><dd>The harbour</dd>" : ""}${price}</dl>
<div class="words">${text.join('<p class="plug">Read our other stories about the town, each week.</p>')}</div>
</main></body></html>`;
}

const tideRow = (port, index) =>
  `<tr><td><a href="/ports/${port}">${port} harbour</a></td><td>${index + 2}.5</td><td>${index === 1 ? "" : "<em>calm</em>"}</td></tr>`;

const TIDES = `<!doctype html><title>Tides</title><h1>Tide table</h1><table id="tides"><thead><tr><th>Name</th><th>Height</th><th>Sea</th></tr></thead>
<tbody>${["North", "South", "East", "West"].map(tideRow).join("")}</tbody></table>`;

/** `extra` is HTML for the end of each story's deck. */
export async function pickSite(options = {}) {
  const stories = STORIES.map((topic, index) => [`/news/${topic}`, story(topic, index, options)]);
  const site = await serve({
    "/": links("/tides", ...stories.map(([path]) => path)),
    "/tides": TIDES,
    ...Object.fromEntries(stories),
  });
  const rules = [{ allow: ["/news/"], callback: "parse_article" }];
  return { ...site, definition: { start_urls: [`${site.url}/`], rules } };
}
