import { pageOfOverviews, readOverview } from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

const tag = "Spiders";

export function overviewEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(pageOfOverviews, {
      method: "get",
      path: "/overview",
      id: "listOverviews",
      tag,
      summary: "List a project's spiders with their health, those that need attention first",
      description: "A spider whose health changes between two pages may be listed twice, or not at all.",
      takes: ["project", "name", "show", "limit", "cursor"],
    }),
    endpointFor(readOverview, {
      method: "get",
      path: "/spiders/{spider}/overview",
      id: "getOverview",
      tag,
      summary: "Read a spider's health, its last check, and what it is doing",
      takes: ["spider", "project"],
    }),
  ]);
}
