import type { Endpoint } from "../endpoint.ts";

export async function webhookEndpoints(): Promise<Endpoint[]> {
  return [];
}

export async function webhookMessages() {
  return [];
}
