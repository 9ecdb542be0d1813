import type { StoredJobs } from "../../jobs.ts";
import type { Connection } from "../connection.ts";

export function storedJobs(_connection: Connection): StoredJobs {
  return {};
}
