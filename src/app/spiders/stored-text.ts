// Which text is stored with a version, so that a spider keeps its comments and its layout.
import { differences } from "../../core/difference.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { MAX_CALLERS_SPIDER_BYTES } from "../../spider/caller-limits.ts";
import { parseSpiderFile } from "../../spider/file.ts";
import { mayHoldSecrets } from "../../spider/file-text.ts";
import type { StoredSpider } from "../../store/store.ts";

type Definition = StoredSpider["definition"];

/** Each change takes a pass over the text, on the event loop. This bounds their number times the text's length. */
const MAX_CHARS_TO_EDIT = 4 * MAX_CALLERS_SPIDER_BYTES;
const LABEL = "the stored text";

/** The stored text with the values of `definition`. Null if there is none, or if the changes cannot be written into it. */
export async function carriedText(before: StoredSpider | undefined, definition: Definition): Promise<string | null> {
  if (!before?.text) return null;
  const bytes = Buffer.from(before.text);
  const written = parseSpiderFile(bytes, LABEL);
  // A text need not name its spider.
  const { name } = before;
  const changes = differences({ name, ...written }, { name, ...definition });
  if (changes.length === 0) return before.text;
  if (changes.length * bytes.length > MAX_CHARS_TO_EDIT) return null;
  const { editSpiderFile } = await import("../../spider/edit-file.ts");
  try {
    const edited = editSpiderFile(bytes, LABEL, changes);
    return edited.length > MAX_CALLERS_SPIDER_BYTES ? null : edited.toString();
  } catch (error) {
    if (error instanceof ScrapaiError) return null;
    throw error;
  }
}

/** A text of the operator's is stored only if callers may read it. */
export const ifFitForCallers = (text: string | null | undefined, definition: Definition) =>
  text && !mayHoldSecrets(text, definition) ? text : null;
