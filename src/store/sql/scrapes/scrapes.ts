import type { StoredScrapes } from "../../scrapes.ts";
import type { Connection } from "../connection.ts";

export function storedScrapes(_connection: Connection): StoredScrapes {
  return {};
}
