import type { Endpoint } from "../endpoint.ts";

export async function jobEndpoints(): Promise<Endpoint[]> {
  return [];
}
