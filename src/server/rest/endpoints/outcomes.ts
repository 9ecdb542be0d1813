import { countUrls, explainUrl, pageOfRuns, pageOfUrls } from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

const tag = "Runs and URLs";
const MAX_EXPLANATIONS_AT_ONCE = 64;

export function outcomeEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(pageOfRuns, {
      method: "get",
      path: "/spiders/{spider}/runs",
      id: "listRuns",
      tag,
      summary: "List a spider's runs, newest first",
      description: "A run is the record of one crawl, whoever started it.",
      takes: ["spider", "project", "limit", "cursor"],
    }),
    endpointFor(pageOfUrls, {
      method: "get",
      path: "/spiders/{spider}/urls",
      id: "listUrls",
      tag,
      summary: "List what last came of each URL, in the order in which they were met",
      takes: ["spider", "project", "outcome", "reason", "limit", "cursor"],
    }),
    endpointFor(countUrls, {
      method: "get",
      path: "/spiders/{spider}/url-counts",
      id: "countUrls",
      tag,
      summary: "Count a spider's URLs by outcome and reason",
      takes: ["spider", "project"],
    }),
    endpointFor(explainUrl, {
      method: "get",
      path: "/spiders/{spider}/why",
      id: "explainUrl",
      tag,
      summary: "Tell what happened to one URL, and what would change that",
      description: "It makes no request. A URL that no crawl has met has the outcome `unseen`.",
      maxAtOnce: MAX_EXPLANATIONS_AT_ONCE,
      takes: ["spider", "project", "url"],
    }),
  ]);
}
