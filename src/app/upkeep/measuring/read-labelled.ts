import type { Log } from "../../../core/log.ts";
import { type LabelledPage, readCorpus } from "../../../eval/corpus.ts";

/** Warns of pages without a label, and of labels that are still drafts. */
export function readLabelled(folder: string, log: Log): LabelledPage[] {
  const { pages, unlabelled } = readCorpus(folder);
  if (unlabelled.length > 0)
    log("warning", `${folder}: pages without a label are left out: ${unlabelled.length}, such as ${unlabelled[0]}.`);
  const drafts = pages.filter(({ isDraft }) => isDraft);
  if (drafts.length > 0) {
    const advice = `They repeat an extractor's output, and flatter it. Correct each, such as ${drafts[0]?.id}.txt, and set "reviewed": true in its .json.`;
    log(
      "warning",
      `${folder}: ${drafts.length} of ${pages.length} labels are drafts that nobody has marked as reviewed. ${advice}`,
    );
  }
  return pages;
}
