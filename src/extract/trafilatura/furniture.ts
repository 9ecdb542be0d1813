// What an element's own markup says about its role: page furniture, or the content.
import type { Element } from "domhandler";
import QuickLRU from "quick-lru";
import { parentElement } from "../../html/tree.ts";
import { endOfWord, hashLetters } from "./name-words.ts";

/** `aside`: beside the article, such as a menu or a comment. `trimming`: of the article, but not its text, such as a byline. */
export type RegionRole = "aside" | "comments" | "trimming" | "content" | undefined;

const ASIDE_TAGS = new Set(["nav", "aside", "footer", "dialog", "menu"]);
const TRIMMING_TAGS = new Set(["button", "figcaption", "label", "form"]);
const ASIDE_ARIA_ROLES = new Set([
  "navigation",
  "banner",
  "complementary",
  "contentinfo",
  "dialog",
  "alertdialog",
  "search",
  "menu",
  "menubar",
  "toolbar",
]);

const list = (words: string) => words.trim().split(/\s+/);

const COMMENT_WORDS = list("comment comments commentlist disqus respond kommentar kommentare");
const ASIDE_WORDS = list(`
  nav navbar navigation navheader navfooter subnav topnav sidenav menu menus submenu megamenu breadcrumb breadcrumbs rail
  footer masthead topbar toolbar related relatedposts recommended recommendation recommendations trending popular outbrain
  taboola newsletter subscribe subscription signup login cookie cookies consent gdpr modal popup ad ads adsense sponsor
  sponsored promo pagination pager similar skip offcanvas drawer`);
const TRIMMING_WORDS = list(`
  share sharing sharedaddy shariff social byline author bio meta metadata postmeta postmetadata dateline timestamp tags tagcloud
  caption credit credits copyright cta banner print rating signature postprofile actions buttons teaser more disclaimer toc`);
/** These name the content when "body", "content" or "text" follows. */
const TEXT_KINDS = list("article post entry story blog news markdown");
const CONTENT_WORDS = list("articlebody storytext prose");

const anyOf = (patterns: string[]) => new RegExp(`(?:^| )(?:${patterns.join("|")})(?: |$)`);

const COMMENT_NAME = anyOf(COMMENT_WORDS);
const ASIDE_NAME = anyOf([...ASIDE_WORDS, "\\w*sidebar\\w*", "recirc\\w*", "advert\\w*"]);
const TRIMMING_NAME = anyOf(TRIMMING_WORDS);
const CONTENT_NAME = anyOf([`(?:${TEXT_KINDS.join("|")}) (?:body|content|text)`, ...CONTENT_WORDS]);

/** The parts of longer words that `ASIDE_NAME` looks for. */
const TELLING_STEM = /sidebar|recirc|advert/i;
const TELLING_WORDS = new Set(
  [COMMENT_WORDS, ASIDE_WORDS, TRIMMING_WORDS, TEXT_KINDS, CONTENT_WORDS]
    .flat()
    .map((word) => hashLetters(word, 0, word.length)),
);

/** Classes that tell a state or a subject: `has-sidebar`, `tag-cookies`, `category-social`. */
const DESCRIPTIVE_CLASS =
  /^(?:has|no|not|with|without|is|tag|category|author|topic|format|type|language|lang|highlight)[-_](?!(?:bio|box|info|name|card|list|links|cloud)\b)|[:[]/i;
/** Documentation generators derive these elements' ids from their headings, which may be about cookies or menus. */
const SECTION_CLASS = /^(?:section|sect\d|refsect\d|refentry|chapter|variablelist|table|example)$/;

/** Most names have no word that any role goes by, and this tells so without making a string. */
export function mayNameRole(names: string): boolean {
  for (let start = 0; start < names.length; ) {
    const end = endOfWord(names, start);
    if (end > start && TELLING_WORDS.has(hashLetters(names, start, end))) return true;
    start = Math.max(end, start + 1);
  }
  return TELLING_STEM.test(names);
}

const rolesOfNames = new QuickLRU<string, RegionRole | null>({ maxSize: 10_000 });

function roleOfNames(names: string): RegionRole {
  let role = rolesOfNames.get(names);
  if (role === undefined) {
    const text = names
      .split(/\s+/)
      .filter((name) => !DESCRIPTIVE_CLASS.test(name))
      .join(" ")
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .replace(/[^a-z]+/g, " ");
    if (COMMENT_NAME.test(text)) role = "comments";
    else if (ASIDE_NAME.test(text)) role = "aside";
    else if (TRIMMING_NAME.test(text)) role = "trimming";
    else role = CONTENT_NAME.test(text) ? "content" : null;
    // A slice of the page's text would keep the whole page in memory.
    rolesOfNames.set(Buffer.from(names).toString(), role);
  }
  return role ?? undefined;
}

function namesOf(element: Element): string {
  const { name, attribs } = element;
  const idIsFromText =
    /^(?:h\d|dt|tr|td|code|a|span)$/.test(name) ||
    (name === "section" && attribs.class === undefined && parentElement(element)?.name === "section") ||
    SECTION_CLASS.test(attribs.class ?? "");
  return attribs.id === undefined || idIsFromText ? (attribs.class ?? "") : `${attribs.class ?? ""} ${attribs.id}`;
}

function roleByNames(element: Element, classesMayTell: boolean): RegionRole {
  const { id } = element.attribs;
  const namesMayTell = classesMayTell || (id !== undefined && mayNameRole(id));
  return namesMayTell ? roleOfNames(namesOf(element)) : undefined;
}

/** A caller that meets the same classes again and again can give what `mayNameRole` says of them. */
export function roleOf(element: Element, classesMayTell = mayNameRole(element.attribs.class ?? "")): RegionRole {
  const { name, attribs } = element;
  const { role } = attribs;
  if (name === "body" || name === "html" || name === "pre") return undefined;
  if (name === "main" || role === "main" || attribs.itemprop === "articleBody") return "content";
  if (name === "aside" && /footnote|admonition|topic/.test(attribs.class ?? "")) return undefined;
  if (ASIDE_TAGS.has(name) || (role !== undefined && ASIDE_ARIA_ROLES.has(role))) return "aside";
  if (TRIMMING_TAGS.has(name)) return "trimming";
  return roleByNames(element, classesMayTell) ?? (name === "article" ? "content" : undefined);
}

/** Only by tag and by the plainest names, for when no text has been weighed: `sidebar-layout` may wrap everything. */
export function isAside(element: Element): boolean {
  return (
    element.name === "nav" || element.name === "aside" || (element.name !== "article" && roleOf(element) === "comments")
  );
}
