// The things that a page declares in attributes of its elements: microdata and RDFa.
import type { Element } from "domhandler";
import { appendTo } from "../../../core/lists.ts";
import type { Page } from "../../../html/page.ts";
import { closest, isElement, parentElement } from "../../../html/tree.ts";
import { markedElements } from "./marked-elements.ts";
import { elementValue } from "./microdata.ts";
import { type Statement, type Thing, typeNames } from "./thing.ts";

/** The two syntaxes differ in little but the names of their attributes. */
interface Syntax {
  origin: "microdata" | "rdfa";
  typeAttribute: string;
  propertyAttribute: string;
  isScope(element: Element): boolean;
}

const MICRODATA: Syntax = {
  origin: "microdata",
  typeAttribute: "itemtype",
  propertyAttribute: "itemprop",
  isScope: ({ attribs }) => attribs.itemscope !== undefined || attribs.itemtype !== undefined,
};
const RDFA: Syntax = {
  origin: "rdfa",
  typeAttribute: "typeof",
  propertyAttribute: "property",
  isScope: ({ attribs }) => attribs.typeof !== undefined,
};

/** `v:` is data-vocabulary.org, which schema.org replaced. */
const VOCABULARY_PREFIX = /^(?:schema:|s:|v:|https?:\/\/schema\.org\/)/;
const MAX_ITEM_REFERENCES = 20;

type ElementsByProperty = Map<string, Element[]>;

function readElementsById(page: Page): Map<string, Element> {
  const withId = page.elements.filter(({ attribs }) => attribs.id !== undefined);
  return new Map(withId.reverse().map((element) => [element.attribs.id as string, element]));
}

/** Adds the properties at and below `element`. Those inside another thing are that thing's. */
function addProperties(element: Element, syntax: Syntax, found: ElementsByProperty): void {
  for (const name of element.attribs[syntax.propertyAttribute]?.split(/\s+/) ?? [])
    appendTo(found, name.replace(VOCABULARY_PREFIX, ""), element);
  if (syntax.isScope(element)) return;
  for (const child of element.children) if (isElement(child)) addProperties(child, syntax, found);
}

const referredProperties = new WeakMap<Element, ElementsByProperty>();

/** Many things may refer to one element, which is read once. */
function propertiesOfReferred(element: Element): ElementsByProperty {
  let found = referredProperties.get(element);
  if (!found) {
    found = new Map();
    addProperties(element, MICRODATA, found);
    referredProperties.set(element, found);
  }
  return found;
}

export class MarkedThing implements Thing {
  readonly origin: Syntax["origin"];
  readonly types: string[];
  readonly element: Element;
  readonly #syntax: Syntax;
  readonly #page: Page;
  /** Its own properties, then those of each element that its `itemref` names. */
  #properties: ElementsByProperty[] | undefined;

  constructor(element: Element, syntax: Syntax, page: Page) {
    this.origin = syntax.origin;
    this.types = typeNames(element.attribs[syntax.typeAttribute] ?? "");
    this.element = element;
    this.#syntax = syntax;
    this.#page = page;
  }

  /** Whether it stands for itself or is a page's main entity, and is no mere property of another thing. */
  get isOutermost(): boolean {
    const property = this.#propertyOf(this.element);
    if (property === undefined || property === "mainEntity") return true;
    return !closest(parentElement(this.element), this.#syntax.isScope);
  }

  statements(property: string): Statement[] {
    this.#properties ??= [this.#ownProperties(), ...this.#referredElements().map(propertiesOfReferred)];
    const elements = new Set(this.#properties.flatMap((properties) => properties.get(property) ?? []));
    const read = (element: Element) => this.#valueOf(element);
    return Array.from(elements, (element) => ({
      element,
      get value() {
        return read(element);
      },
    }));
  }

  #propertyOf({ attribs }: Element): string | undefined {
    return attribs[this.#syntax.propertyAttribute]?.replace(VOCABULARY_PREFIX, "");
  }

  #ownProperties(): ElementsByProperty {
    const found: ElementsByProperty = new Map();
    for (const child of this.element.children) if (isElement(child)) addProperties(child, this.#syntax, found);
    return found;
  }

  #referredElements(): Element[] {
    const ids = this.#syntax === MICRODATA ? this.element.attribs.itemref?.trim().split(/\s+/) : undefined;
    return (ids ?? []).slice(0, MAX_ITEM_REFERENCES).flatMap((id) => this.#page.derive(readElementsById).get(id) ?? []);
  }

  #valueOf(element: Element): Thing | string {
    if (this.#syntax.isScope(element)) return new MarkedThing(element, this.#syntax, this.#page);
    const { content, href, src, value, resource } = element.attribs;
    // A name that is a link means its text, not its target.
    const isLinkedName = element.name === "a" && this.#propertyOf(element) === "name";
    const attribute = isLinkedName ? content : (content ?? href ?? src ?? value ?? resource);
    return attribute ?? elementValue(element);
  }
}

/** Those in microdata, then those in RDFa, each in the page's order. */
export function readMarkedThings(page: Page): MarkedThing[] {
  const scopes = markedElements(page).filter((element) => MICRODATA.isScope(element) || RDFA.isScope(element));
  return [MICRODATA, RDFA].flatMap((syntax) =>
    scopes.filter(syntax.isScope).map((element) => new MarkedThing(element, syntax, page)),
  );
}
