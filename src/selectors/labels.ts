// Which texts can stand for their element in `:contains()`.
import type { AnyNode, Element, ParentNode } from "domhandler";
import { matchText } from "../html/match.ts";
import { closest, collapse, contains, findFirst, isElement, isText } from "../html/tree.ts";

const LABEL = /^[\p{L}][\p{L}\p{M} .&/-]{1,28}:?$/u;
/** A text of at least this length counts as a sentence. A shorter one may be another label. */
const SENTENCE_CHARS = 80;

/**
 * `:contains()` finds its text anywhere, also within a word. So `p:contains("in")` takes most paragraphs too, and is right
 * only for as long as none of them happens to stand where the label does.
 */
function isInSentences(label: string, holder: Element, root: ParentNode): boolean {
  const mentionsLabel = (node: AnyNode) =>
    isText(node) && node.data.includes(label) && node.data.trim().length >= SENTENCE_CHARS;
  const isWithinRival = (element: Element) => {
    const namesake = closest(element, ({ name }) => name === holder.name);
    // The elements around the label contain it anyway.
    return namesake !== undefined && !contains(namesake, holder);
  };
  return findFirst(root, (element) => element.children.some(mentionsLabel) && isWithinRival(element)) !== undefined;
}

const asLabel = (text: string, holder: Element, root: ParentNode) =>
  LABEL.test(text) && !isInSentences(text, holder, root) ? text : undefined;

/** The label that is the element's whole text, as in `<dt>Price</dt>`. */
export const wholeLabel = (element: Element, root: ParentNode) => asLabel(matchText(element), element, root);

const isFilledText = (node: AnyNode | null) => node !== null && isText(node) && node.data.trim() !== "";

/** The label that the element starts with, as in `<b>Company:</b> Acme` or `Company: Acme`. */
export function leadingLabel(element: Element, root: ParentNode): string | undefined {
  const first = element.children.find((node) => isElement(node) || isFilledText(node));
  let text = "";
  if (first && isText(first)) text = collapse(first.data).replace(/:.*/, ":");
  if (first && isElement(first) && isFilledText(first.next)) text = matchText(first);
  return asLabel(text, element, root);
}
