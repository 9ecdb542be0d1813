import { embeddedBlocks } from "../embedded.ts";
import { type Extractor, NO_CONTENT, textLength } from "../extractor.ts";
import { allButNavigation } from "../navigation.ts";
import { classify } from "./classify.ts";
import { withMedia } from "./media.ts";
import { loadModel } from "./model.ts";
import { readView } from "./read-view.ts";
import { selectBlocks } from "./select.ts";

/** The page's data is believed over its visible text when it holds this many times as much. */
const EMBEDDED_FACTOR = 3;
const MIN_EMBEDDED_CHARS = 250;
const THIN_CHARS = 1000;

export const learned: Extractor = (page, { LEARNED_MODEL, EXTRACTION_FOCUS }) => {
  if (EXTRACTION_FOCUS === "all") return allButNavigation(page);
  const { blocks: rows, view } = readView(page);
  const probabilities = classify(view, loadModel(LEARNED_MODEL));
  const text = selectBlocks(page, { blocks: rows, view, probabilities }, EXTRACTION_FOCUS);
  const blocks = withMedia(page, new Set(text));
  const chars = textLength(blocks);
  const embedded = chars < THIN_CHARS ? embeddedBlocks(page) : [];
  if (textLength(embedded) > Math.max(MIN_EMBEDDED_CHARS, chars * EMBEDDED_FACTOR)) return { blocks: embedded };
  return chars > 0 ? { blocks } : NO_CONTENT;
};
