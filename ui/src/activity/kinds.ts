// The kinds of job, in words.
import { wordsOf } from "../text/format.ts";

interface KindWords {
  name: string;
  doing: string;
  /** What stopping it costs. */
  ifStopped: string;
}

const STARTS_OVER = "What it has done so far is lost, and another would start over.";

const KINDS: Record<string, KindWords> = {
  crawl: {
    name: "Crawl",
    doing: "Crawling",
    ifStopped: "What it has stored stays, and the next crawl goes on from there.",
  },
  new: { name: "New spider", doing: "Looking at the site", ifStopped: STARTS_OVER },
  health: { name: "Health check", doing: "Checking", ifStopped: STARTS_OVER },
  repair: { name: "Repair", doing: "Repairing", ifStopped: STARTS_OVER },
  reextract: {
    name: "Re-extraction",
    doing: "Re-extracting",
    ifStopped: "Any items that it has changed stay changed.",
  },
  export: { name: "Export", doing: "Exporting", ifStopped: STARTS_OVER },
};

/** A server may have kinds that the page does not know, such as Firecrawl's. */
export const kindOf = ({ kind }: { kind: string }): KindWords =>
  KINDS[kind] ?? { name: wordsOf(kind), doing: "Running", ifStopped: "It cannot be taken up again." };
