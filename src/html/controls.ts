// What a page puts among its text for the eye or the mouse only: icons, permalinks and edit links.
import type { AnyNode, Element, Text } from "domhandler";
import { classTest } from "./class-tests.ts";
import { collapse, findFirst, firstText, isElement, isText, parentElement, shortText } from "./tree.ts";

/** No icon's name and no control's label is longer. */
const MAX_LABEL_CHARS = 60;

const LIGATURE_FONT = /material[- ]?(?:icons|symbols)|google[- ]symbols|(?:^|\s)(?:mat|md)-icon(?:\s|$)/i;
const ICON_CLASS = /icon|symbol|glyph/i;
const LIGATURE = /^(?:\d+_?)?[a-z][a-z\d]*(?:[_-][a-z\d]+)*$/;
const PRIVATE_GLYPH = /^\p{Co}$/u;

/** An icon font draws a picture in place of a name such as `check_circle`, or of a private character. */
function isIcon({ name, attribs, children }: Element): boolean {
  const only = children.length === 1 ? children[0] : undefined;
  if (!only || !isText(only) || only.data.length > 2 * MAX_LABEL_CHARS) return false;
  const text = only.data.trim();
  if (text.length <= 2 && PRIVATE_GLYPH.test(text)) return true;
  if (!LIGATURE.test(text)) return false;
  const { class: classes = "", style = "" } = attribs;
  if (name.endsWith("-icon") || LIGATURE_FONT.test(`${classes} ${style}`)) return true;
  if (attribs["aria-hidden"] !== "true") return name === "i" && ICON_CLASS.test(classes);
  return name === "i" || ICON_CLASS.test(classes) || (name === "span" && text.includes("_"));
}

const PERMALINK_SIGN = /^[¶#§◆⚓🔗]\ufe0f?$/u;
const PERMALINK_LABEL =
  /^(?:[∞*»↗]|(?:copy |direct |permanent |anchor |heading )?(?:perma)?link(?: (?:to|for) (?:this|the|heading|section)\b.*)?|anchor)$/i;
/** These may also be a word of the heading, as in `fn link(path)`. */
const PLAIN_LINK_WORD = /^(?:link|anchor|\*)$/i;
const EDITOR_ADDRESS = /=edit|edit=|\/_?edit(?:[/?]|$)/i;
const isNamedForEditing = classTest(/(?<![a-z])(?:edit-?section|editbutton|section-?edit|secedit)(?![a-z])/);
const EDIT_WORDS =
  "edit|bearbeiten|modifier|éditer|editar|modifica|bewerken|edytuj|redigera|править|редактировать|编辑|編輯|編集|편집";
const EDIT_LABEL = new RegExp(
  `^(?:[[(] ?)?(?:(?:${EDIT_WORDS})(?: (?:source|(?:this )?(?:section|page)|on git\\w+))?(?: ?\\| ?)?)+(?: ?[\\])])?$|^\\[(?:source|src)\\]$|^[✎✏]\ufe0f?$`,
  "iu",
);
const CONTROL_TAGS = new Set(["a", "button", "span", "small", "sup", "div"]);
const TITLE_TAGS = new Set(["h1", "h2", "h3", "h4", "h5", "h6", "dt"]);

const isTitle = (element: Element | undefined) => element !== undefined && TITLE_TAGS.has(element.name);
const isClickable = ({ name, attribs }: Element) => name === "button" || (name === "a" && attribs.href !== undefined);

function labelOf(element: Element): string | undefined {
  const text = shortText(element, MAX_LABEL_CHARS);
  return text === undefined ? undefined : collapse(text);
}

/** The node, or the one beyond it, if that is a title and no words stand between. */
function titleAt(node: AnyNode | null, beyond: AnyNode | null | undefined): Element | undefined {
  if (!node || !isText(node)) return node && isElement(node) && isTitle(node) ? node : undefined;
  return beyond && isElement(beyond) && isTitle(beyond) && node.data.trim() === "" ? beyond : undefined;
}

function titleAround(element: Element): Element | undefined {
  const parent = parentElement(element);
  if (isTitle(parent)) return parent;
  const grandparent = parent && parentElement(parent);
  return isTitle(grandparent) ? grandparent : undefined;
}

const titleBeside = ({ prev, next }: Element) => titleAt(prev, prev?.prev) ?? titleAt(next, next?.next);

/** A picture under a heading may link to a place too, such as its own enlargement. */
function namesTitle(href: string, title: Element, link: Element): boolean {
  const fragment = href.split("#")[1];
  const ids = [title, link, parentElement(title)].map((element) => element?.attribs.id);
  return Boolean(fragment) && ids.some((id) => id?.endsWith(fragment as string));
}

/** A permalink or an edit link, in a heading or a term or right beside one. */
function isTitleControl(element: Element): boolean {
  if (!CONTROL_TAGS.has(element.name)) return false;
  const around = titleAround(element);
  const title = around ?? titleBeside(element);
  return title !== undefined && controlsTitle(element, title, around);
}

/** `around` is the title again, if the element is in it. */
function controlsTitle(element: Element, title: Element, around: Element | undefined): boolean {
  const label = labelOf(element);
  // A link that is the whole heading is its text, whatever it says.
  if (label === undefined || (around && labelOf(around) === label)) return false;
  if (EDIT_LABEL.test(label)) return opensEditor(element, label);
  if (element.name === "button") return PERMALINK_LABEL.test(label);
  const { href = "" } = element.attribs;
  if (!href.includes("#")) return false;
  if (label === "") return around !== undefined || namesTitle(href, title, element);
  if (PLAIN_LINK_WORD.test(label)) return namesTitle(href, title, element) && !firstText(element.next).trim();
  return PERMALINK_LABEL.test(label);
}

/** A heading may also link the word "edit" in its own sentence, or as the name of a command. */
function opensEditor(element: Element, label: string): boolean {
  const link = isClickable(element) ? element : findFirst(element, isClickable);
  if (!link) return false;
  const { href = "", class: classes = "" } = link.attribs;
  const isBracketed = /^[[(]/.test(label) || firstText(element.next).trimStart().startsWith("]");
  return isBracketed || link.name === "button" || EDITOR_ADDRESS.test(href) || classes.includes("edit");
}

/** A heading's text without the brackets around a control, as in `History [<a>edit</a>]`. */
export function withoutControlBrackets({ data, prev, next }: Text): string {
  const opened = isBracketedControl(prev) ? data.replace(/^\s*\]/, "") : data;
  return isBracketedControl(next) ? opened.trimEnd().slice(0, -1) : opened;
}

function isBracketedControl(node: AnyNode | null): boolean {
  if (!node?.prev || !node.next || !isElement(node) || !isText(node.prev) || !isText(node.next)) return false;
  return node.prev.data.trimEnd().endsWith("[") && node.next.data.trimStart().startsWith("]") && isControl(node);
}

export function isControl(element: Element): boolean {
  const { name, attribs } = element;
  if (name === "a" && attribs.href?.includes("#") && PERMALINK_SIGN.test(labelOf(element) ?? "")) return true;
  if (isNamedForEditing(element) && labelOf(element) !== undefined) return true;
  return isIcon(element) || isTitleControl(element);
}
