import type { StoredFeeds } from "../../feeds.ts";
import type { Connection } from "../connection.ts";

export function storedFeeds(_connection: Connection): StoredFeeds {
  return {};
}
