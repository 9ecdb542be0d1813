import { getSpider } from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

export function spiderEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(getSpider, {
      method: "get",
      path: "/spiders/{spider}",
      id: "getSpider",
      tag: "Spiders",
      summary: "Read a spider with its definition",
      takes: ["spider", "project"],
    }),
  ]);
}
