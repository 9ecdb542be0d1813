// Where the text of a script, a style sheet, a title and the like ends.
import type { Source } from "./source.ts";

const LOWER_CASE_BIT = 0x20;
const AFTER_NAME = "\t\n\f\r />";
const SCRIPT_MARKS = /<!(?=--)|-->|<\/?script[\t\n\f\r />]/gi;

function isNameAt({ chars }: Source, at: number, name: string): boolean {
  if (at + name.length >= chars.length) return false;
  for (let letter = 0; letter < name.length; letter++)
    if ((chars.charCodeAt(at + letter) | LOWER_CASE_BIT) !== name.charCodeAt(letter)) return false;
  return AFTER_NAME.includes(chars.charAt(at + name.length));
}

/** Where the next end tag with this name begins, or the source's end. */
export function endOfRawText(source: Source, start: number, name: string): number {
  let at = source.find("</", start);
  while (at < source.chars.length && !isNameAt(source, at + "</".length, name)) at = source.find("</", at + 1);
  return at;
}

type ScriptPlace = "code" | "comment" | "inner script" | "end";

function placeAfter(mark: string, place: ScriptPlace): ScriptPlace {
  if (mark === "-->") return "code";
  if (mark === "<!") return place === "code" ? "comment" : place;
  if (mark.startsWith("</")) return place === "inner script" ? "comment" : "end";
  return place === "comment" ? "inner script" : place;
}

/** After `<!--`, a script may write `<script>` and `</script>` without ending. */
export function endOfScript(source: Source, start: number): number {
  const { chars } = source;
  const firstEndTag = endOfRawText(source, start, "script");
  if (!chars.slice(start, firstEndTag).includes("<!--")) return firstEndTag;
  let place: ScriptPlace = "code";
  SCRIPT_MARKS.lastIndex = start;
  for (let found = SCRIPT_MARKS.exec(chars); found; found = SCRIPT_MARKS.exec(chars)) {
    place = placeAfter(found[0], place);
    if (place === "end") return found.index;
  }
  return chars.length;
}
