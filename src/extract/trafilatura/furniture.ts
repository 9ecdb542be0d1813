// What an element's own markup says about its role: page furniture, or the content.
import type { Element } from "domhandler";
import QuickLRU from "quick-lru";
import { parentElement } from "../../html/tree.ts";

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

const words = (list: string) => new RegExp(`(?:^| )(?:${list.trim().split(/\s+/).join("|")})(?: |$)`);

const COMMENT_WORDS = words("comments? commentlist disqus respond kommentare?");
const ASIDE_WORDS = words(`
  nav navbar navigation navheader navfooter subnav topnav sidenav menu menus submenu megamenu breadcrumbs? \\w*sidebar\\w* rail
  footer masthead topbar toolbar related relatedposts recommended recommendations? recirc\\w* trending popular outbrain taboola
  newsletter subscribe subscription signup login cookies? consent gdpr modal popup ads? advert\\w* adsense sponsor sponsored promo
  pagination pager similar skip offcanvas drawer`);
const TRIMMING_WORDS = words(`
  share sharing sharedaddy shariff social byline author bio meta metadata postmeta postmetadata dateline timestamp tags tagcloud
  caption credit credits copyright cta banner print rating signature postprofile actions buttons teaser more disclaimer toc`);
const CONTENT_WORDS =
  /(?:^| )(?:article|post|entry|story|blog|news|markdown) (?:body|content|text)(?: |$)|(?:^| )(?:articlebody|storytext|prose)(?: |$)/;

/** Classes that tell a state or a subject: `has-sidebar`, `tag-cookies`, `category-social`. */
const DESCRIPTIVE_CLASS =
  /^(?:has|no|not|with|without|is|tag|category|author|topic|format|type|language|lang|highlight)[-_](?!(?:bio|box|info|name|card|list|links|cloud)\b)|[:[]/i;
/** Documentation generators derive these elements' ids from their headings, which may be about cookies or menus. */
const SECTION_CLASS = /^(?:section|sect\d|refsect\d|refentry|chapter|variablelist|table|example)$/;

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
    if (COMMENT_WORDS.test(text)) role = "comments";
    else if (ASIDE_WORDS.test(text)) role = "aside";
    else if (TRIMMING_WORDS.test(text)) role = "trimming";
    else role = CONTENT_WORDS.test(text) ? "content" : null;
    // A slice of the page's text would keep the whole page in memory.
    rolesOfNames.set(structuredClone(names), role);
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

export function roleOf(element: Element): RegionRole {
  const { name, attribs } = element;
  if (name === "body" || name === "html" || name === "pre") return undefined;
  if (name === "main" || attribs.role === "main" || attribs.itemprop === "articleBody") return "content";
  if (name === "aside" && /footnote|admonition|topic/.test(attribs.class ?? "")) return undefined;
  if (ASIDE_TAGS.has(name) || ASIDE_ARIA_ROLES.has(attribs.role ?? "")) return "aside";
  if (TRIMMING_TAGS.has(name)) return "trimming";
  const names = namesOf(element);
  return (names === "" ? undefined : roleOfNames(names)) ?? (name === "article" ? "content" : undefined);
}

/** Only by tag and by the plainest names, for when no text has been weighed: `sidebar-layout` may wrap everything. */
export function isAside(element: Element): boolean {
  return (
    element.name === "nav" || element.name === "aside" || (element.name !== "article" && roleOf(element) === "comments")
  );
}
