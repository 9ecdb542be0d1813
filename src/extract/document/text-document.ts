// The document of a reply that is no HTML page: plain text, JSON, XML or a PDF.
import { type PdfText, pdfFacts, pdfPlainText } from "../pdf.ts";
import { escapeHtml } from "../write/clean-html.ts";
import { fenceFor } from "../write/markdown-inline.ts";
import {
  type DocumentContent,
  type DocumentOptions,
  type DocumentWarning,
  inFormats,
  NO_METADATA,
} from "./document.ts";

const EMPTY_REPLY: DocumentWarning = { code: "no_content", message: "The reply is empty." };
const NO_PDF_TEXT: DocumentWarning = { code: "no_content", message: "The PDF has no text, and there is no OCR." };
const NO_ELEMENTS: DocumentWarning = {
  code: "not_html",
  message: "The reply is not HTML, so no selector was applied.",
};

function fenced(text: string, language: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function contentOf(text: string, markdown: () => string, options: DocumentOptions): DocumentContent {
  const { formats, attributes, includeTags, excludeTags } = options;
  const hasSelectors = attributes.length + includeTags.length + excludeTags.length > 0;
  return {
    ...inFormats(formats, {
      markdown,
      html: () => `<pre>${escapeHtml(text)}</pre>`,
      raw_html: () => text,
      links: () => [],
      images: () => [],
    }),
    ...(attributes.length > 0 && { attributes: attributes.map((query) => ({ ...query, values: [] })) }),
    metadata: NO_METADATA,
    warnings: hasSelectors ? [NO_ELEMENTS] : [],
  };
}

/** JSON and XML become a block of code. Other text is kept as it is, since much of it is Markdown already. */
export function textDocument(text: string, type: string | undefined, options: DocumentOptions): DocumentContent {
  if (text.trim() === "") return { ...contentOf(text, () => "", options), warnings: [EMPTY_REPLY] };
  const language = /json|xml/.exec(type ?? "")?.[0];
  return contentOf(text, () => (language ? fenced(text, language) : text), options);
}

function pdfWarnings({ pages, pageCount }: PdfText): DocumentWarning[] {
  const blank = pages.filter((page) => page.trim() === "").length;
  if (blank === pages.length) return [NO_PDF_TEXT];
  const warnings: DocumentWarning[] = [];
  if (pages.length < pageCount)
    warnings.push({ code: "cut_short", message: `Only ${pages.length} of the PDF's ${pageCount} pages were read.` });
  if (blank > 0)
    warnings.push({ code: "no_content", message: `No text is on ${blank} of the PDF's pages, and there is no OCR.` });
  return warnings;
}

export function pdfDocument(pdf: PdfText, options: DocumentOptions): DocumentContent {
  const text = pdfPlainText(pdf);
  const content = contentOf(text, () => text, options);
  return {
    ...content,
    metadata: { ...NO_METADATA, ...pdfFacts(pdf), pdf_pages: pdf.pageCount },
    warnings: [...content.warnings, ...pdfWarnings(pdf)],
  };
}
