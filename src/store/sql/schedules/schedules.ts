import type { StoredSchedules } from "../../schedules.ts";
import type { Connection } from "../connection.ts";

export function storedSchedules(_connection: Connection): StoredSchedules {
  return {};
}
