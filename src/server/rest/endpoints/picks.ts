import type { Endpoint } from "../endpoint.ts";

export async function pickEndpoints(): Promise<Endpoint[]> {
  return [];
}
