import { Document, Scalar, visit } from "yaml";
import type { JsonObject } from "../core/article.ts";

const SIMPLE_KEY = /^[a-z_]\w*$/i;
/** YAML 1.1, which PyYAML and Ruby read, takes these for flags or for nothing. */
const SPECIAL_WORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
/** JSON leaves these as they are. YAML refuses them, or takes them for the end of a line. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text is quoted, so that no reader takes a title for a date or a flag, and no line of a value can end the front matter. */
export function frontMatterOf(fields: JsonObject): string {
  const document = new Document(fields, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(place, node) {
      if (typeof node.value !== "string") return;
      const isBare = place === "key" && SIMPLE_KEY.test(node.value) && !SPECIAL_WORD.test(node.value);
      node.type = isBare ? Scalar.PLAIN : Scalar.QUOTE_DOUBLE;
    },
  });
  return `---\n${document.toString({ doubleQuotedAsJSON: true, lineWidth: 0 }).replace(UNPRINTABLE, escaped)}---`;
}
