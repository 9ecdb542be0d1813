import type { HttpApp, Serving } from "../parts.ts";

export async function addMcp(_app: HttpApp, _serving: Serving): Promise<void> {}
