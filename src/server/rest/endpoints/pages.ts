import type { Endpoint } from "../endpoint.ts";

export async function pageEndpoints(): Promise<Endpoint[]> {
  return [];
}
