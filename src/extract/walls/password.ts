// Password forms, which need no words to be recognised.
import type { Element } from "domhandler";
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import { closest, collapse, contains } from "../../html/tree.ts";
import { isMarkedHidden } from "../../html/visibility.ts";

const AROUND_CONTENT = new Set(["header", "nav", "aside", "footer", "dialog", "template"]);
/** ASP.NET puts a whole page in one form, and a notice is shorter than this. */
const MAX_NOTICE_CHARS = 600;
const MIN_FORM_SHARE = 0.7;

const isPasswordField = ({ attribs }: Element) => attribs.type?.toLowerCase() === "password";
const liesOutside = (element: Element) => AROUND_CONTENT.has(element.name) || isMarkedHidden(element);

/** Those in the site's menus and sidebars, which any page may have, do not count. */
export function passwordFields(page: Page): Element[] {
  return page.named("input").filter((input) => isPasswordField(input) && !closest(input, liesOutside));
}

/** Why the text is no article, if it is little but what a password form says. */
export function whyPasswordForm(page: Page, content: string): Reason | undefined {
  if (content.length > MAX_NOTICE_CHARS) return undefined;
  const text = collapse(content);
  const forms = new Set(passwordFields(page).flatMap((field) => closest(field, ({ name }) => name === "form") ?? []));
  for (const form of forms) {
    const blocks = page.blocks.filter(({ element }) => contains(form, element));
    const lines = blocks.map((block) => collapse(block.text));
    const holdsHeadline = blocks.some(({ element }) => element.name === "h1");
    const takenChars = lines.filter((line) => text.includes(line)).join(" ").length;
    if (!holdsHeadline && text !== "" && takenChars >= text.length * MIN_FORM_SHARE)
      return { code: "login_wall", message: "its text is only a form that asks for a password" };
  }
  return undefined;
}
