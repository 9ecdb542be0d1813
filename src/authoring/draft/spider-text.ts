// Writes a draft as the text of a spider file.
import { Document, isMap, isPair, isScalar, isSeq, type Node, visit, type YAMLMap, type YAMLSeq } from "yaml";
import type { Path } from "../../core/difference.ts";
import { parseSpiderFile } from "../../spider/file.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import type { SpiderBrief } from "../brief.ts";
import type { SpiderDraft } from "./draft.ts";

/** A list or a map that is longer than this gets a line for each entry. */
const MAX_ONE_LINE_CHARS = 90;
/** A map with this many ancestors, counting the pairs between, is one field's directive or lies within one. */
const DIRECTIVE_DEPTH = 6;
/** Each of these has a blank line above it. */
const SECTIONS = ["rules", "settings", "callbacks"];
/** A regex or a selector. Single quotes leave its backslashes as they are. */
const NEEDS_SINGLE_QUOTES = /[\\^$#[]/;

/** A comment may quote a page, whose line breaks and control characters must not end it. */
const asComment = (text: string) =>
  text
    .split(/[\r\n\u0085\u2028\u2029]+/)
    .map((line) => ` ${line.replace(/\p{Cc}/gu, "")}`)
    .join("\n");

/** The node that begins the entry at this path: a map's key, or a list's item. */
function entryAt(document: Document, path: Path): Node | undefined {
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  const last = path.at(-1);
  if (isSeq<Node>(parent)) return parent.items[last as number];
  if (isMap<Node>(parent)) return parent.items.find(({ key }) => isScalar(key) && key.value === last)?.key;
  return undefined;
}

function fitsOneLine(collection: YAMLMap | YAMLSeq, depth: number): boolean {
  const isSimple = isSeq(collection) ? collection.items.every(isScalar) : depth >= DIRECTIVE_DEPTH;
  const hasComment = collection.items.some((item) => ((isPair(item) ? item.key : item) as Node).commentBefore);
  return isSimple && !hasComment && JSON.stringify(collection).length <= MAX_ONE_LINE_CHARS;
}

export function asYaml({ definition, comments }: SpiderDraft, heading: string): string {
  const document = new Document(definition, { aliasDuplicateObjects: false });
  document.commentBefore = asComment(heading);
  for (const { path, text } of comments) {
    const entry = entryAt(document, path);
    if (entry) entry.commentBefore = asComment(text);
  }
  for (const key of SECTIONS.flatMap((section) => entryAt(document, [section]) ?? [])) key.spaceBefore = true;
  visit(document, {
    Collection(_place, collection, ancestors) {
      collection.flow = fitsOneLine(collection, ancestors.length);
    },
    Scalar(place, scalar) {
      const isText = place !== "key" && typeof scalar.value === "string";
      if (isText && NEEDS_SINGLE_QUOTES.test(scalar.value as string)) scalar.type = "QUOTE_SINGLE";
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** JSON has no comments that other programs can read, so it gets none. */
export const asJson = ({ definition }: SpiderDraft) => `${JSON.stringify(definition, null, 2)}\n`;

/** The file's text, and the spider that is built from that text, so that what is tried is what the user gets. */
export function finishDraft(draft: SpiderDraft, { name, format }: SpiderBrief, scout: Spider, requests: number) {
  const counted = `${requests} ${requests === 1 ? "request" : "requests"}`;
  const why = scout.caller ? "" : ` "scrapai why ${name} URL" tells what it does with a page.`;
  const heading = `Written by "scrapai new" from ${counted}.${why}`;
  const text = format === "json" ? asJson(draft) : asYaml(draft, heading);
  const file = `${name}.${format}`;
  const { plugins, root } = scout;
  return { text, spider: buildSpider(parseSpiderFile(Buffer.from(text), file), { file, plugins, root }) };
}
