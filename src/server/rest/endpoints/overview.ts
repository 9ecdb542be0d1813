import type { Endpoint } from "../endpoint.ts";

export async function overviewEndpoints(): Promise<Endpoint[]> {
  return [];
}
