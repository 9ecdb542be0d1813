import type { Element, ParentNode } from "domhandler";
import type { Page } from "../../html/page.ts";
import { isElement, isText } from "../../html/tree.ts";
import { isUnread } from "../../html/visibility.ts";
import type { Settings } from "../../spider/settings.ts";
import { escapeHtml } from "../write/clean-html.ts";

const KEPT_ATTRIBUTES = ["href", "src", "alt", "datetime", "colspan", "rowspan"];
const VOID_TAGS = new Set(["br", "hr", "img"]);
/** They cost tokens, and tell the model nothing. */
const PLAIN_WRAPPERS = new Set(["html", "head", "span", "font"]);

function attributesOf({ attribs }: Element): string {
  const kept = KEPT_ATTRIBUTES.filter((name) => /^(?!data:)./.test(attribs[name] ?? ""));
  return kept.map((name) => ` ${name}="${escapeHtml(attribs[name] ?? "")}"`).join("");
}

function cleanedElement(element: Element, inListing: boolean): string {
  const { name } = element;
  if (isUnread(element) || name === "nav") return "";
  if (VOID_TAGS.has(name)) return `<${name}${attributesOf(element)}>`;
  const inner = cleaned(element, inListing || name === "pre");
  // An empty cell stays, since it keeps the others in their columns.
  const isNeedless = PLAIN_WRAPPERS.has(name) || (inner.trim() === "" && !/^t[dh]$/.test(name));
  return isNeedless ? inner : `<${name}${attributesOf(element)}>${inner}</${name}>`;
}

function cleaned(parent: ParentNode, inListing: boolean): string {
  let html = "";
  for (const node of parent.children) {
    if (isText(node)) html += escapeHtml(inListing ? node.data : node.data.replace(/\s+/g, " "));
    else if (isElement(node)) html += cleanedElement(node, inListing);
  }
  return html;
}

/** In the form that ReaderLM-v2 was trained on: an instruction, the HTML in a fence, and for JSON the schema. */
export function promptFor(page: Page, { READERLM_SCHEMA: schema }: Settings): string {
  const html = `\`\`\`html\n${cleaned(page.document, false).trim()}\n\`\`\``;
  if (!schema) return `Extract the main content from the given HTML and convert it to Markdown format.\n${html}`;
  const instruction =
    "Extract the specified information from the given HTML and present it in a structured JSON format.";
  return `${instruction}\n${html}\nThe JSON schema is as follows:\`\`\`json\n${JSON.stringify(schema.source)}\n\`\`\``;
}
