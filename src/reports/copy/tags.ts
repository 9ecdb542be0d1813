// What a page's copy keeps of an element. Nothing that runs, loads or navigates is written, whatever the policy would stop:
// a policy does not keep a browser from looking up or connecting to a host that the page names.
import type { Element } from "domhandler";
import { BLOCK_TAGS } from "../../html/blocks.ts";
import { findFirst } from "../../html/tree.ts";

const setOf = (names: string) => new Set(names.split(/\s+/));

/** These go with all that they hold. Sheets are written apart, in the head. */
const LEFT_OUT =
  setOf(`head script style link meta base basefont bgsound title noembed noframes frame param source track
  area keygen portal fencedframe animate animatemotion animatetransform animatecolor set discard feimage`);
/** These are written as an image, which keeps their place in the layout. */
const PICTURES = setOf("img iframe embed video canvas");
/** An element that the browser knows nothing of. */
const NEUTRAL_TAG = "scrapai-box";
const STAND_INS = new Map(
  Object.entries({
    form: "div",
    marquee: "div",
    frameset: "div",
    xmp: "pre",
    plaintext: "pre",
    listing: "pre",
    noscript: NEUTRAL_TAG,
    template: NEUTRAL_TAG,
    object: NEUTRAL_TAG,
    applet: NEUTRAL_TAG,
    audio: NEUTRAL_TAG,
  }),
);
const PLAIN_NAME = /^(?!scrapai-)[a-z][a-z\d-]*$/;

const endsParagraph = ({ name }: Element) => BLOCK_TAGS.has(name) && name !== "button" && name !== "noscript";

/** Undefined if the element is left out. */
export function tagOf(element: Element): string | undefined {
  const name = element.name.toLowerCase();
  const isScriptsTemplate = name === "template" && element.attribs.shadowrootmode === undefined;
  if (LEFT_OUT.has(name) || isScriptsTemplate) return undefined;
  if (PICTURES.has(name) || (name === "object" && element.attribs.type?.startsWith("image/"))) return "img";
  // Our tree can have these shapes, from a `noscript` or a broken table. A browser would end the outer element early.
  if (name === "p" && findFirst(element, endsParagraph)) return "div";
  if (name === "a" && findFirst(element, (inner) => inner.name === "a")) return "span";
  return STAND_INS.get(name) ?? (PLAIN_NAME.test(name) ? name : NEUTRAL_TAG);
}

const KEPT_ATTRIBUTES = setOf(`id class lang dir title role hidden itemprop alt width height open start reversed value
  placeholder checked selected disabled multiple rows cols size min max label datetime rel colspan rowspan span scope
  align valign bgcolor text color face border cellpadding cellspacing nowrap clear hspace vspace noshade
  viewbox preserveaspectratio d points x y x1 x2 y1 y2 cx cy r rx ry dx dy transform opacity fill fill-rule fill-opacity
  clip-rule clip-path mask stroke stroke-width stroke-linecap stroke-linejoin stroke-dasharray stroke-opacity offset
  stop-color stop-opacity gradientunits gradienttransform font-size font-family font-weight text-anchor display
  mathvariant stretchy encoding`);
/** Sheets select by these. A long one holds a script's data. */
const STATE_ATTRIBUTE = /^(?:aria-|data-(?!scrapai|href$))[\w-]+$/;
const MAX_STATE_CHARS = 200;
const OUTSIDE_REFERENCE = /url\((?!["']?#)/i;
const CONTROLS = setOf("input select textarea button");
/** Any other input is written as one of text. A password manager would offer the page's own secrets to a password's. */
const INPUT_TYPES = setOf("hidden checkbox radio range button search");

function isKept([name, value]: [string, string]): boolean {
  if (STATE_ATTRIBUTE.test(name)) return value.length <= MAX_STATE_CHARS;
  return KEPT_ATTRIBUTES.has(name) && !OUTSIDE_REFERENCE.test(value);
}

function typeOf(name: string, written: string | undefined): string | undefined {
  if (name !== "input") return ["ol", "ul", "li"].includes(name) ? written : undefined;
  const type = written?.toLowerCase() ?? "";
  if (["submit", "reset", "image"].includes(type)) return "button";
  return INPUT_TYPES.has(type) ? type : "text";
}

/** All but `style` and an image's address. */
export function attributesOf({ name, attribs }: Element): Record<string, string | undefined> {
  const href = attribs.href ?? attribs["xlink:href"];
  return {
    ...Object.fromEntries(Object.entries(attribs).filter(isKept)),
    ...(name === "a" && { "data-href": href?.slice(0, MAX_STATE_CHARS) }),
    ...(name === "use" && href?.startsWith("#") && { href }),
    ...(CONTROLS.has(name) && { tabindex: "-1", readonly: "", autocomplete: "off" }),
    type: typeOf(name, attribs.type),
  };
}
