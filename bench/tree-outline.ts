// Our tree and parse5's as lines of text, so that they can be compared. The tests use this too.
import { type AnyNode, isTag, isText } from "domhandler";
import { type DefaultTreeAdapterTypes, parse } from "parse5";

/** Lines for an element, given those for its content. What a `noscript` holds is text to a browser, and markup to us. */
function elementLines(name: string, attributes: [string, string][], content: string[]): string[] {
  const written = attributes.map(([key, value]) => ` ${key}=${JSON.stringify(value)}`).sort();
  return [`<${name}${written.join("")}>`, ...(name === "noscript" ? [] : content), `</${name}>`];
}

export function ourOutline(node: AnyNode): string[] {
  if (isText(node)) return [JSON.stringify(node.data)];
  const content = "children" in node ? node.children.flatMap(ourOutline) : [];
  return isTag(node) ? elementLines(node.name, Object.entries(node.attribs), content) : content;
}

function contentLines({ childNodes }: DefaultTreeAdapterTypes.ParentNode): string[] {
  const parts: string[][] = [];
  // The texts on both sides of a comment count as one.
  let text = "";
  const endText = () => {
    if (text !== "") parts.push([JSON.stringify(text)]);
    text = "";
  };
  for (const node of childNodes) {
    if ("value" in node) text += node.value;
    if (!("tagName" in node)) continue;
    endText();
    const attributes = node.attrs.map(({ prefix, name, value }): [string, string] => [
      (prefix ? `${prefix}:${name}` : name).replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
      value,
    ]);
    parts.push(elementLines(node.tagName, attributes, contentLines("content" in node ? node.content : node)));
  }
  endText();
  return parts.flat();
}

/** From parse5 as it comes, which follows the HTML Standard. */
export function browserOutline(html: string): string[] {
  return contentLines(parse(html));
}
