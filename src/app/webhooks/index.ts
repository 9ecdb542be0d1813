import { lazyUseCase } from "../runtime/lazy.ts";

const manage = () => import("./manage.ts");

export const createWebhook = lazyUseCase(async () => (await manage()).createWebhook);
export const listWebhooks = lazyUseCase(async () => (await manage()).listWebhooks);
export const getWebhook = lazyUseCase(async () => (await manage()).getWebhook);
export const updateWebhook = lazyUseCase(async () => (await manage()).updateWebhook);
export const deleteWebhook = lazyUseCase(async () => (await manage()).deleteWebhook);
export const rotateWebhookSecret = lazyUseCase(async () => (await manage()).rotateWebhookSecret);
export const retryWebhook = lazyUseCase(async () => (await manage()).retryWebhook);
export const replayWebhook = lazyUseCase(async () => (await manage()).replayWebhook);
export const testWebhook = lazyUseCase(async () => (await manage()).testWebhook);
export const allWebhooks = lazyUseCase(async () => (await manage()).allWebhooks);
export const deliverWebhooks = lazyUseCase(async () => (await import("./deliver.ts")).deliverWebhooks);

/** For the OpenAPI document. */
export const describeWebhookMessages = async () => (await import("./message-schemas.ts")).WEBHOOK_MESSAGES;
