import type { Endpoint } from "../endpoint.ts";

export async function scheduleEndpoints(): Promise<Endpoint[]> {
  return [];
}
