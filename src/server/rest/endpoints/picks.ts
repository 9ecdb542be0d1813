import { pickOnCopy } from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

/** Each holds several pages in memory while it waits for a thread. */
const MAX_PICKS_AT_ONCE = 16;

export function pickEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(pickOnCopy, {
      method: "post",
      path: "/spiders/{spider}/picks",
      id: "pickOnCopy",
      tag: "Spiders",
      summary: "Make a selector from an element of a page's copy, and try it on other pages",
      description: `Nothing is saved. The answer's \`definition\` has the selector where it takes effect: send it with the next pick, and then save it.
The other pages are kept ones. If the spider has none like this page, a few that the page links to are fetched.
A selector that is faulty is answered 400. Past ${MAX_PICKS_AT_ONCE} calls at once the answer is 429.`,
      maxAtOnce: MAX_PICKS_AT_ONCE,
      takes: ["spider", "project", "copy", "definition", "baseVersion", "fresh", "pick"],
    }),
  ]);
}
