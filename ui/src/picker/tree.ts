// The way from one element of a copy to another. Only those that can be seen and picked count.
import { NUMBER_ATTRIBUTE } from "../copy/elements.ts";

const NUMBERED = `body [${NUMBER_ATTRIBUTE}], body[${NUMBER_ATTRIBUTE}]`;
const SPOKEN_CHARS = 80;
const SPOKEN_CLASSES = 2;

export const pickableAt = (element: Element | null | undefined) => element?.closest(NUMBERED) ?? undefined;

export const parentOf = (element: Element) => pickableAt(element.parentElement);

/** One that has no box of its own, as with `display: contents`, gives way to its children. */
export function childrenOf(element: Element): Element[] {
  const isPickable = (child: Element) => child.hasAttribute(NUMBER_ATTRIBUTE) && child.checkVisibility();
  return [...element.children].flatMap((child) => (isPickable(child) ? child : childrenOf(child)));
}

export function siblingOf(element: Element, step: 1 | -1): Element | undefined {
  let parent = parentOf(element);
  while (parent && !parent.checkVisibility()) parent = parentOf(parent);
  const siblings = parent ? childrenOf(parent) : [];
  return siblings[siblings.indexOf(element) + step];
}

const textOf = (element: Element) => element.textContent.replace(/\s+/g, " ").trim();

/** The child on the way to `inner`, or else the one with the most text. */
export function narrowerThan(element: Element, inner: Element | undefined): Element | undefined {
  const children = childrenOf(element);
  const fullest = () => children.toSorted((one, other) => other.textContent.length - one.textContent.length)[0];
  return children.find((child) => inner && child.contains(inner)) ?? fullest();
}

export function describe(element: Element): { name: string; text: string } {
  const name = [element.localName, ...[...element.classList].slice(0, SPOKEN_CLASSES)].join(".");
  const text = textOf(element) || element.getAttribute("alt") || "no text";
  return { name, text: text.length > SPOKEN_CHARS ? `${text.slice(0, SPOKEN_CHARS)}…` : text };
}
