import type { BackgroundWork } from "../parts.ts";

export const sendWebhooks: BackgroundWork = async () => {};
