// Seeded changes to a site's markup that leave its text alone. Each is the same on every page, as a template's is.
import { createHash } from "node:crypto";
import { parseHTML } from "linkedom";

type Draw = (...about: string[]) => number;
type Mutation = (document: Document, draw: Draw) => void;

const NEW_WORDS = "block unit panel slot piece part zone cell frame area module tile".split(" ");
const NEW_TAGS: Record<string, string[]> = {
  h1: ["h2", "div"],
  h2: ["h1", "h3"],
  article: ["div", "section"],
  main: ["div"],
  section: ["div"],
  div: ["section"],
  header: ["div"],
  footer: ["div"],
  time: ["span"],
  span: ["b", "small"],
  address: ["div"],
};

const all = (document: Document) =>
  [...document.querySelectorAll("body *")].filter((element) => !element.closest("script, style, svg, pre, table"));
/** What the template knows an element by. */
const roleOf = (element: Element) =>
  `${element.localName} ${[...element.classList].find((name) => !/\d/.test(name)) ?? ""}`;
const isTemplate = (element: Element) =>
  element.classList.length > 0 || /^(?:h1|article|main|header|footer|time|address)$/.test(element.localName);

const HOOKS = ["itemprop", "role", "rel", "data-md-component"];
/** A new design rarely keeps all of the old one's hooks. */
const HOOK_LOSS_CHANCE = 0.7;

function renamed(rename: (name: string, draw: Draw) => string): Mutation {
  function renameOn(element: Element, draw: Draw): void {
    for (const key of ["class", "id"]) {
      const names = element.getAttribute(key);
      if (names)
        element.setAttribute(
          key,
          names.replace(/\S+/g, (name) => rename(name, draw)),
        );
    }
    for (const key of HOOKS) if (draw(key) < HOOK_LOSS_CHANCE) element.removeAttribute(key);
  }
  return (document, draw) => {
    for (const element of all(document)) renameOn(element, draw);
  };
}

const pick = <T>(choices: T[], share: number) => choices[Math.floor(share * choices.length)] as T;

export const MUTATIONS: Record<string, Mutation> = {
  "renamed classes": renamed((name, draw) =>
    [1, 2, 3].map((part) => pick(NEW_WORDS, draw(name, String(part)))).join("-"),
  ),
  "hashed classes": renamed(
    (name, draw) => `${draw("style") < 0.5 ? "css-" : "_"}${Math.floor(draw(name) * 36 ** 6).toString(36)}`,
  ),
  "added wrappers"(document, draw) {
    for (const element of all(document).filter((own) => isTemplate(own) && draw(roleOf(own)) < 0.6)) {
      const wrapper = document.createElement(/^(?:span|a|time)$/.test(element.localName) ? "span" : "div");
      wrapper.className = `wrap-${pick(NEW_WORDS, draw("wrap", roleOf(element)))}`;
      const isInside =
        draw("inside", roleOf(element)) < 0.5 && !/^(?:ul|ol|dl|p|h\d|img|input)$/.test(element.localName);
      if (isInside) wrapper.append(...element.childNodes);
      if (isInside) element.append(wrapper);
      else {
        element.replaceWith(wrapper);
        wrapper.append(element);
      }
    }
  },
  "changed tags"(document, draw) {
    for (const element of all(document).filter(
      (own) => isTemplate(own) && NEW_TAGS[own.localName] && draw(roleOf(own)) < 0.8,
    )) {
      const other = document.createElement(pick(NEW_TAGS[element.localName] ?? [], draw("tag", roleOf(element))));
      for (const { name, value } of element.attributes) other.setAttribute(name, value);
      other.append(...element.childNodes);
      element.replaceWith(other);
    }
  },
  "reordered blocks"(document, draw) {
    // Only the template's own blocks move, never an article's paragraphs.
    const holdsBlocks = (element: Element) =>
      element.children.length > 1 &&
      [...element.children].every(
        (child) =>
          !/^(?:ul|ol|pre|table|blockquote|li)$/.test(child.localName) &&
          (child.localName !== "p" || isTemplate(child)),
      );
    for (const parent of [document.body, ...all(document)].filter(
      (element) => holdsBlocks(element) && !element.querySelector(":scope > section > h2"),
    )) {
      parent.append(...[...parent.children].sort((a, b) => draw(roleOf(a)) - draw(roleOf(b))));
    }
  },
};

export function redesignOf(kinds: string[], seed: string): (html: string) => string {
  const drawn = new Map<string, number>();
  return (html) => {
    const { document } = parseHTML(html);
    for (const kind of kinds) {
      MUTATIONS[kind]?.(document, (...about) => {
        const key = [seed, kind, ...about].join("\n");
        if (!drawn.has(key)) drawn.set(key, createHash("sha1").update(key).digest().readUInt32BE() / 2 ** 32);
        return drawn.get(key) as number;
      });
    }
    return document.toString();
  };
}
