import type { StoredWebhooks } from "../../webhooks.ts";
import type { Connection } from "../connection.ts";

export function storedWebhooks(_connection: Connection): StoredWebhooks {
  return {};
}
