import type { Endpoint } from "../endpoint.ts";

export async function itemEndpoints(): Promise<Endpoint[]> {
  return [];
}
