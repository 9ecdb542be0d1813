// Writes a page with the fate of each block marked. It is written from the blocks, so nothing of the page's can run or load.
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { classesOf, parentElement } from "../html/tree.ts";
import type { Fate } from "./left-out.ts";
import { escapeHtml, writeCleanHtml } from "./write/clean-html.ts";

/** Neighbouring blocks with one fate. */
export interface MarkedRun {
  fate: Fate;
  /** The elements around its first block, such as `main > div.notes > p`. */
  place: string;
  /** With no script, style, class or address. */
  html: string;
  chars: number;
}

const PLACE_STEPS = 4;
const STEP_CLASSES = 2;

function placeOf(block: Block): string {
  const steps: string[] = [];
  let element: Block["element"] | undefined = block.element;
  for (; element && element.name !== "html" && steps.length < PLACE_STEPS; element = parentElement(element)) {
    const classes = classesOf(element).slice(0, STEP_CLASSES);
    const id = classes.length === 0 && element.attribs.id ? `#${element.attribs.id}` : "";
    steps.unshift([element.name + id, ...classes].join("."));
  }
  return steps.join(" > ");
}

/** `fates` has one for each of `page.blocks`. Pictures and videos are left out, since showing them would ask their hosts. */
export function markedRuns(page: Page, fates: readonly Fate[]): MarkedRun[] {
  const runs: { fate: Fate; blocks: Block[] }[] = [];
  for (const [at, block] of page.blocks.entries()) {
    if (block.text === "") continue;
    const fate = fates[at] as Fate;
    const last = runs.at(-1);
    if (last?.fate === fate) last.blocks.push(block);
    else runs.push({ fate, blocks: [block] });
  }
  return runs.map(({ fate, blocks }) => ({
    fate,
    place: placeOf(blocks[0] as Block),
    html: writeCleanHtml(blocks, () => undefined),
    chars: blocks.reduce((sum, { text }) => sum + text.length, 0),
  }));
}

const LABELS: Record<Fate, string> = {
  kept: "kept",
  lost: "left out, but looks like the article",
  dropped: "left out",
  navigation: "navigation",
};

const STYLE = `body{font:15px/1.45 system-ui,sans-serif;color:#1c1c1c;background:#fff;max-width:60rem;margin:1.5rem auto;padding:0 1rem;overflow-wrap:anywhere}
header{border-bottom:1px solid #ccc;margin-bottom:1rem}header span{padding:.15rem .5rem;margin:0 .4rem .3rem 0;display:inline-block}
section{margin:.4rem 0;padding:.3rem .8rem;overflow-x:auto}section,header span{border-left:5px solid var(--edge);background:var(--fill)}
section>small{display:block;color:#444}section :is(h1,h2,h3,h4,h5,h6){font-size:1.1rem;margin:.5rem 0}section :is(p,ul,ol,pre){margin:.4rem 0}
pre{white-space:pre-wrap}table{border-collapse:collapse;overflow-wrap:break-word}td,th{border:1px solid #bbb;padding:.1rem .4rem;vertical-align:top}
.kept{--edge:#17692f;--fill:#eaf6ec}.lost{--edge:#b3261e;--fill:#fdeceb}.dropped{--edge:#b57d00;--fill:#fff8e5}.navigation{--edge:#999;--fill:#f3f3f3}
section.navigation{max-height:9rem;overflow-y:auto;color:#555}`;

/** One self-contained page. `notes` are sentences for its top. */
export function writeMarkedPage(title: string, notes: readonly string[], runs: readonly MarkedRun[]): string {
  const legend = Object.entries(LABELS).map(([fate, label]) => {
    const chars = runs.reduce((sum, run) => sum + (run.fate === fate ? run.chars : 0), 0);
    return `<span class="${fate}">${label}: ${chars.toLocaleString("en")} characters</span>`;
  });
  const sections = runs.map(
    ({ fate, place, html }) =>
      `<section class="${fate}"><small><b>${LABELS[fate]}</b> <code>${escapeHtml(place)}</code></small>${html}</section>`,
  );
  return `<!doctype html><html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title><style>${STYLE}</style>
<header><h1>${escapeHtml(title)}</h1>${notes.map((note) => `<p>${escapeHtml(note)}</p>`).join("")}<p>${legend.join("")}</p></header>
${sections.join("\n")}</html>
`;
}
