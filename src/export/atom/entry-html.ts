// An item's text as HTML that a feed reader can show as it is: no page's own markup, and only http and https addresses.
import MarkdownIt from "markdown-it";
import { webUrl } from "../../core/urls.ts";

export interface EntryText {
  /** Relative links count from here. */
  url: string;
  text: string;
  isMarkdown: boolean;
  /** A row's, a callback's or a record's own, by name. */
  fields: [name: string, value: string][];
}

const markdown = new MarkdownIt({ html: false });
// A link that the parser refused would stay in the text with its brackets. `keepWebAddresses` judges them instead.
markdown.validateLink = () => true;
const { escapeHtml } = markdown.utils;

type Token = ReturnType<typeof markdown.parse>[number];

/** Makes the address absolute, and says whether it is one of the web. */
function keepsAddress(token: Token, attribute: string, base: string | undefined): boolean {
  const url = webUrl(String(token.attrGet(attribute) ?? ""), base);
  if (url) token.attrSet(attribute, url.href);
  return url !== undefined;
}

/** Any other link leaves its text, and any other image its description. */
function keepWebAddresses(tokens: Token[], base: string | undefined): Token[] {
  let isInKeptLink = false;
  return tokens.flatMap((token) => {
    if (token.type === "link_open") isInKeptLink = keepsAddress(token, "href", base);
    if (token.type === "link_open" || token.type === "link_close") return isInKeptLink ? token : [];
    if (token.type !== "image" || keepsAddress(token, "src", base)) return token;
    return keepWebAddresses(token.children ?? [], base);
  });
}

function markdownHtml(text: string, url: string): string {
  const base = webUrl(url)?.href;
  const blocks = markdown.parse(text, {});
  for (const block of blocks) block.children &&= keepWebAddresses(block.children, base);
  return markdown.renderer.render(blocks, markdown.options, {});
}

const withBreaks = (text: string) => escapeHtml(text).replaceAll("\n", "<br>");

function plainHtml(text: string): string {
  const paragraphs = text.split(/\n{2,}/).filter((paragraph) => paragraph.trim() !== "");
  return paragraphs.map((paragraph) => `<p>${withBreaks(paragraph)}</p>\n`).join("");
}

function fieldsHtml(fields: EntryText["fields"]): string {
  const rows = fields.map(([name, value]) => `<tr><th>${escapeHtml(name)}</th><td>${withBreaks(value)}</td></tr>\n`);
  return rows.length === 0 ? "" : `<table>\n${rows.join("")}</table>\n`;
}

export function entryHtml({ url, text, isMarkdown, fields }: EntryText): string {
  return fieldsHtml(fields) + (isMarkdown ? markdownHtml(text, url) : plainHtml(text));
}
