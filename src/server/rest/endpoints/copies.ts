import type { Endpoint } from "../endpoint.ts";

export async function copyEndpoints(): Promise<Endpoint[]> {
  return [];
}
