import { readabilityBlocks } from "./classic/readability.ts";
import { type Extractor, NO_CONTENT, textLength } from "./extractor.ts";
import { declaredLanguage } from "./metadata/markup/meta-tags.ts";
import { summarize } from "./summary.ts";

export const newspaper: Extractor = (page) => {
  const blocks = readabilityBlocks(page);
  if (textLength(blocks) === 0) return NO_CONTENT;
  return { blocks, metadata: ({ title, content }) => summarize(title, content, declaredLanguage(page)) };
};
