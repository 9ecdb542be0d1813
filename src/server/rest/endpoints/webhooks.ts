import type { Endpoint } from "../endpoint.ts";

export async function webhookEndpoints(): Promise<Endpoint[]> {
  return [];
}
