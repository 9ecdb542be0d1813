// The kinds of job, in words.
import { wordsOf } from "../text/format.ts";

interface KindWords {
  name: string;
  doing: string;
  /** What stopping it leaves behind. Absent for a job that only looks, and can simply be started again. */
  ifStopped?: string;
}

const KINDS: Record<string, KindWords> = {
  crawl: {
    name: "Crawl",
    doing: "Crawling",
    ifStopped: "What it has stored stays, and the next crawl goes on from there.",
  },
  new: { name: "New spider", doing: "Looking at the site" },
  health: { name: "Health check", doing: "Checking" },
  repair: { name: "Repair", doing: "Repairing" },
  reextract: {
    name: "Re-extraction",
    doing: "Re-extracting",
    ifStopped: "Any items that it has changed stay changed.",
  },
  export: { name: "Export", doing: "Exporting" },
};

/** A server may have kinds that the page does not know, such as Firecrawl's. */
export const kindOf = ({ kind }: { kind: string }): KindWords =>
  KINDS[kind] ?? { name: wordsOf(kind), doing: "Running", ifStopped: "It cannot be taken up again." };
