import type { ParentNode } from "domhandler";
import type { Page } from "../../html/page.ts";
import { isElement, isText } from "../../html/tree.ts";
import { isUnread } from "../../html/visibility.ts";
import type { Settings } from "../../spider/settings.ts";
import { escapeHtml } from "../write/clean-html.ts";

const KEPT_ATTRIBUTES = ["href", "src", "alt", "datetime", "colspan", "rowspan"];
const VOID_TAGS = new Set(["br", "hr", "img"]);
/** They cost tokens, and tell the model nothing. */
const PLAIN_WRAPPERS = new Set(["html", "head", "span", "font"]);

function cleaned(parent: ParentNode, inListing: boolean): string {
  let html = "";
  for (const node of parent.children) {
    if (isText(node)) html += escapeHtml(inListing ? node.data : node.data.replace(/\s+/g, " "));
    if (!isElement(node) || isUnread(node) || node.name === "nav") continue;
    const inner = cleaned(node, inListing || node.name === "pre");
    const attributes = KEPT_ATTRIBUTES.filter((name) => /^(?!data:)./.test(node.attribs[name] ?? "")).map(
      (name) => ` ${name}="${escapeHtml(node.attribs[name] ?? "")}"`,
    );
    if (VOID_TAGS.has(node.name)) html += `<${node.name}${attributes.join("")}>`;
    else if (PLAIN_WRAPPERS.has(node.name) || (inner.trim() === "" && !/^t[dh]$/.test(node.name))) html += inner;
    else html += `<${node.name}${attributes.join("")}>${inner}</${node.name}>`;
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
