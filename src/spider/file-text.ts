// A spider file's text as it is stored beside its definition, where every caller of the server can read it.
import { isDeepStrictEqual } from "node:util";
import { MAX_CALLERS_SPIDER_BYTES } from "./caller-limits.ts";
import { decodeUserFile, isJsonFile } from "./file.ts";
import { withSecretsHidden } from "./secrets.ts";

const CREDENTIAL_WORDS =
  /authori[sz]ation|bearer|passw|secret|token|credential|api[-_ ]?key|cookie["']?[ \t]*[:=]|\bheaders?["']?[ \t]*:/gi;
const CLOSED_SETTINGS = /request_headers|readerlm_|learned_model|user_agent|proxy|session["']?[ \t]*:/gi;
const URL_WITH_LOGIN = /:\/\/[^/\s@]*@/g;
/** Keys are long runs of letters and digits. */
const LONG_WORD = /[a-z\d]{24,}/gi;
const SIGNS_OF_SECRETS = [CREDENTIAL_WORDS, CLOSED_SETTINGS, URL_WITH_LOGIN, LONG_WORD];

/** It names a path on the author's machine, and means nothing away from the file. */
const SCHEMA_COMMENT = /^# yaml-language-server:.*\n/m;

/** The line by which the operator lets callers read a file's comments. Most files were written for no other reader. */
const SHARING_COMMENT = /^[ \t]*(?:#|\/\/)[ \t]*scrapai: share comments[ \t]*$/m;

export const sharesComments = (text: string) => SHARING_COMMENT.test(text);

/** Without a byte order mark and with plain line ends, as an editor in a browser holds it. */
export const plainText = (text: string) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");

/** Null for a file that could not be sent back as text: one that is too long, or whose format only its name tells. */
export function textOfFile(bytes: Uint8Array, file: string): string | null {
  if (bytes.length > MAX_CALLERS_SPIDER_BYTES) return null;
  const text = plainText(decodeUserFile(bytes, file)).replace(SCHEMA_COMMENT, "");
  return isJsonFile(text, file) === isJsonFile(text, "") ? text : null;
}

/**
 * Whether an operator's text may say what a caller must not read. A header that was commented out is in no definition,
 * so a sign of a secret counts if the text has it more often than the definition, which callers see anyway.
 */
export function mayHoldSecrets(text: string, definition: Record<string, unknown>): boolean {
  if (!isDeepStrictEqual(withSecretsHidden(definition), definition)) return true;
  const shown = JSON.stringify(definition);
  const count = (sign: RegExp, where: string) => where.match(sign)?.length ?? 0;
  return SIGNS_OF_SECRETS.some((sign) => count(sign, text) > count(sign, shown));
}
