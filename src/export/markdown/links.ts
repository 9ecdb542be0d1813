// Finds the links and images in stored Markdown.

export interface MarkdownLink {
  start: number;
  end: number;
  isImage: boolean;
  /** As written, so a link's label may hold an image. */
  label: string;
}

/** An escape, a code span, or a bracket. Only a web address makes a link, since a formula may read `a[i](x)`. */
const TOKEN = /\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|!?\[|\](?:\(https?:[^\s()]*\))?/g;

/** The outermost links and images of text that has no code block, in order. */
export function linksIn(text: string): MarkdownLink[] {
  if (!text.includes("](")) return [];
  const links: MarkdownLink[] = [];
  const openings: number[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [token] = match;
    const { index } = match;
    if (token === "[" || token === "![") openings.push(index);
    const start = token.startsWith("]") ? openings.pop() : undefined;
    if (start === undefined || token === "]") continue;
    // Those found since this link opened lie inside its label.
    while ((links.at(-1)?.start ?? -1) > start) links.pop();
    const isImage = text[start] === "!";
    const label = text.slice(start + (isImage ? "![" : "[").length, index);
    links.push({ start, end: index + token.length, isImage, label });
  }
  return links;
}

function replaceLinks(text: string, write: (link: MarkdownLink, written: string) => string): string {
  let replaced = "";
  let end = 0;
  for (const link of linksIn(text)) {
    replaced += text.slice(end, link.start) + write(link, text.slice(link.start, link.end));
    end = link.end;
  }
  return replaced + text.slice(end);
}

export function withoutLinks(text: string): string {
  return replaceLinks(text, ({ isImage, label }, written) => (isImage ? written : label));
}

/** A link that held only an image goes with it. */
export function withoutImages(text: string): string {
  return replaceLinks(text, ({ isImage, label }, written) => {
    if (isImage) return "";
    const rest = replaceLinks(label, () => "").trim();
    return rest === "" ? "" : `[${rest}${written.slice("[".length + label.length)}`;
  });
}

/** Each image's alternative text in its place. */
export function describeImages(text: string): string {
  return replaceLinks(withoutLinks(text), ({ label }) => (label === "" ? "" : `${label} `));
}
