import type { Endpoint } from "../endpoint.ts";

export async function feedEndpoints(): Promise<Endpoint[]> {
  return [];
}
