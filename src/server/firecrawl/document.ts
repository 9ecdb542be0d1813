// Our document as Firecrawl's. Its Python client checks the type of each key of the metadata that it knows.
import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import type { DocumentWarning, ScrapedDocument } from "../../app/index.ts";
import { asWarning } from "./fields.ts";

/** Firecrawl's keys that hold the first value of a `<meta>` tag. */
const TAG_OF = {
  robots: "robots",
  generator: "generator",
  ogTitle: "og:title",
  ogDescription: "og:description",
  ogUrl: "og:url",
  ogImage: "og:image",
  ogAudio: "og:audio",
  ogVideo: "og:video",
  ogDeterminer: "og:determiner",
  ogLocale: "og:locale",
  ogSiteName: "og:site_name",
  modifiedTime: "article:modified_time",
  articleSection: "article:section",
  dcDate: "dc.date",
  dcDateCreated: "dc.date.created",
  dcDescription: "dc.description",
  dcSubject: "dc.subject",
  dcType: "dc.type",
  dcTermsAudience: "dcterms.audience",
  dcTermsCreated: "dcterms.created",
  dcTermsKeywords: "dcterms.keywords",
  dcTermsSubject: "dcterms.subject",
  dcTermsType: "dcterms.type",
};

/** Tags such as `twitter:card` pass under their own names. A plain name could be one whose type Python checks. */
const PASSING_TAG = /[:.]/;
const FIRST_ERROR_STATUS = 300;

const ADVICE: Partial<Record<DocumentWarning["code"], string>> = {
  left_out: "Set onlyMainContent to false for the whole page.",
  app_shell: "A longer waitFor may help.",
};

function keysFromTags(tags: ScrapedDocument["metadata"]["meta_tags"]) {
  const passing = Object.entries(tags).filter(([name]) => PASSING_TAG.test(name));
  return {
    ...Object.fromEntries(passing.map(([name, values]) => [name, values.length === 1 ? values[0] : values])),
    ...Object.fromEntries(Object.entries(TAG_OF).map(([key, name]) => [key, tags[name]?.[0]])),
    keywords: tags.keywords?.join(", "),
    articleTag: tags["article:tag"]?.join(", "),
    ogLocaleAlternate: tags["og:locale:alternate"],
  };
}

/** What is unknown is undefined, and so left out of the JSON. */
function metadataOf({ metadata, status, ...document }: ScrapedDocument, scrapeId: string) {
  return {
    ...keysFromTags(metadata.meta_tags),
    title: metadata.page_title ?? metadata.title ?? undefined,
    description: metadata.description ?? undefined,
    language: metadata.language ?? undefined,
    author: metadata.author ?? undefined,
    publishedTime: metadata.published_date ?? metadata.meta_tags["article:published_time"]?.[0],
    favicon: metadata.favicon ?? undefined,
    numPages: metadata.pdf_pages ?? undefined,
    scrapeId,
    sourceURL: document.source_url,
    url: document.url,
    statusCode: status,
    error: status >= FIRST_ERROR_STATUS ? (STATUS_CODES[status] ?? `HTTP ${status}`) : undefined,
    contentType: document.content_type ?? undefined,
    proxyUsed: "basic",
    cacheState: "miss",
    creditsUsed: 1,
  };
}

/** The same for v2 and v1. `warnings` are sentences about the request, which follow those about the page. */
export function firecrawlDocument(
  document: ScrapedDocument,
  { warnings = [], scrapeId = randomUUID() }: { warnings?: readonly string[]; scrapeId?: string } = {},
) {
  const { markdown, html, raw_html, links, images, attributes, screenshot } = document;
  const aboutPage = document.warnings.flatMap(({ code, message }) => [message, ADVICE[code] ?? []].flat());
  return {
    markdown,
    html,
    rawHtml: raw_html,
    links: links?.map(({ url }) => url),
    images,
    attributes,
    screenshot,
    metadata: metadataOf(document, scrapeId),
    ...asWarning([...aboutPage, ...warnings]),
  };
}
