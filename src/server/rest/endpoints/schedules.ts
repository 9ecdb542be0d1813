import { deleteSchedule, pageOfSchedules, setSchedule } from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

const tag = "Schedules";
const path = "/spiders/{spider}/schedules/{kind}";

export function scheduleEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(pageOfSchedules, {
      method: "get",
      path: "/schedules",
      id: "listSchedules",
      tag,
      summary: "List a project's schedules, each with its next time and its last job",
      takes: ["project", "spider", "limit", "cursor"],
    }),
    endpointFor(setSchedule, {
      method: "put",
      path,
      id: "setSchedule",
      tag,
      summary: "Crawl or check a spider on a cron expression",
      description: "It replaces the spider's schedule of that kind. `shards` and `since` count only for a crawl.",
      takes: ["spider", "kind", "project", "cron", "timezone", "shards", "since"],
    }),
    endpointFor(deleteSchedule, {
      method: "delete",
      path,
      id: "deleteSchedule",
      tag,
      summary: "Delete a schedule",
      description: "A job that it has started goes on.",
      takes: ["spider", "kind", "project"],
    }),
  ]);
}
