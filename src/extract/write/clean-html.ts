import type { Block, Inline, Nesting } from "../../html/block.ts";
import { groupRows, type RowBlock } from "./grid.ts";
import { outermostFirst } from "./markdown.ts";
import type { Resolve } from "./markdown-inline.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function escapeHtml(text: string): string {
  if (!/[&<>"]/.test(text)) return text;
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

function inlineHtml(inline: Inline, resolve: Resolve): string {
  if (inline.kind === "break") return "<br>";
  if (inline.kind === "math") return escapeHtml(inline.display ? `$$${inline.tex}$$` : `$${inline.tex}$`);
  if (inline.kind === "image") {
    const src = resolve(inline.src, "image");
    return src ? `<img src="${escapeHtml(src)}" alt="${escapeHtml(inline.alt)}">` : "";
  }
  const { code, emphasis, strong, struck, script, href } = inline.marks;
  let html = escapeHtml(script?.text ?? inline.text);
  if (script) html = `<${script.tag}>${html}</${script.tag}>`;
  if (code) html = `<code>${html}</code>`;
  if (emphasis) html = `<em>${html}</em>`;
  if (strong) html = `<strong>${html}</strong>`;
  if (struck) html = `<del>${html}</del>`;
  const url = href === undefined ? undefined : resolve(href, "link");
  return url ? `<a href="${escapeHtml(url)}">${html}</a>` : html;
}

function groupHtml(group: Exclude<Block, RowBlock> | RowBlock[], resolve: Resolve): string {
  const run = (inlines: readonly Inline[]) =>
    inlines
      .map((inline) => inlineHtml(inline, resolve))
      .join("")
      .trim();
  if (Array.isArray(group)) {
    const cellHtml = ({ header, columns, rows, inlines }: RowBlock["cells"][number]) => {
      const spans = (columns > 1 ? ` colspan="${columns}"` : "") + (rows > 1 ? ` rowspan="${rows}"` : "");
      return header ? `<th${spans}>${run(inlines)}</th>` : `<td${spans}>${run(inlines)}</td>`;
    };
    return `<table>${group.map((row) => `<tr>${row.cells.map(cellHtml).join("")}</tr>`).join("")}</table>`;
  }
  if (group.kind === "video") return "";
  if (group.kind === "code") return `<pre><code>${escapeHtml(group.text)}</code></pre>`;
  const tag = group.kind === "heading" ? `h${group.level}` : "p";
  return `<${tag}>${run(group.inlines)}</${tag}>`;
}

const NESTING_TAGS = { quote: ["blockquote"], item: ["ul", "li"], term: ["dl", "dt"], description: ["dl", "dd"] };

const tagsOf = (level: Nesting) => (level.number === undefined ? NESTING_TAGS[level.kind] : ["ol", "li"]);
const opening = (level: Nesting) => `<${tagsOf(level).join("><")}>`;
const closing = (level: Nesting) => `</${tagsOf(level).toReversed().join("></")}>`;

/** The blocks as HTML with no script, style or class, and no address but http(s). */
export function writeCleanHtml(blocks: readonly Block[], resolve: Resolve): string {
  let html = "";
  let open: Nesting[] = [];
  const moveTo = (levels: Nesting[]) => {
    const shared = levels.filter((level, depth) => open[depth] === level).length;
    const tags = open.slice(shared).reverse().map(closing).join("") + levels.slice(shared).map(opening).join("");
    // Neighbouring items belong to one list.
    html += tags.replace(/<\/(ul|ol|dl)><\1>/, "");
    open = levels;
  };
  for (const group of groupRows(blocks)) {
    const nesting = (Array.isArray(group) ? group[0] : group)?.nesting;
    if (nesting !== open.at(-1)) moveTo(outermostFirst(nesting));
    html += groupHtml(group, resolve);
  }
  moveTo([]);
  return html;
}
