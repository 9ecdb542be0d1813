import {
  createWebhook,
  deleteWebhook,
  getWebhook,
  listWebhooks,
  replayWebhook,
  retryWebhook,
  rotateWebhookSecret,
  testWebhook,
  updateWebhook,
} from "../../../app/index.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";

export { describeWebhookMessages as webhookMessages } from "../../../app/index.ts";

const tag = "Webhooks";
const MAX_TESTS_AT_ONCE = 16;

export function webhookEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(createWebhook, {
      method: "post",
      path: "/webhooks",
      id: "createWebhook",
      tag,
      summary: "Have changes, finished crawls and failed health checks posted to a URL",
      status: 201,
      takes: ["url", "spider", "project", "events", "changes", "after", "headers", "maxBytes"],
    }),
    endpointFor(listWebhooks, {
      method: "get",
      path: "/webhooks",
      id: "listWebhooks",
      tag,
      summary: "List a project's webhooks, oldest first",
      takes: ["project", "limit", "cursor"],
    }),
    endpointFor(getWebhook, {
      method: "get",
      path: "/webhooks/{webhook}",
      id: "getWebhook",
      tag,
      summary: "See how far a webhook has come, and its latest attempts",
      takes: ["webhook", "project"],
    }),
    endpointFor(updateWebhook, {
      method: "patch",
      path: "/webhooks/{webhook}",
      id: "updateWebhook",
      tag,
      summary: "Pause or resume a webhook, or change its receiver",
      takes: ["webhook", "project", "paused", "url", "headers", "maxBytes"],
    }),
    endpointFor(deleteWebhook, {
      method: "delete",
      path: "/webhooks/{webhook}",
      id: "deleteWebhook",
      tag,
      summary: "Delete a webhook",
      description: "What was waiting is never sent.",
      takes: ["webhook", "project"],
    }),
    endpointFor(rotateWebhookSecret, {
      method: "post",
      path: "/webhooks/{webhook}/rotate-secret",
      id: "rotateWebhookSecret",
      tag,
      summary: "Give a webhook a new secret",
      description: "For a day, each message is signed with the old secret too.",
      takes: ["webhook", "project"],
    }),
    endpointFor(testWebhook, {
      method: "post",
      path: "/webhooks/{webhook}/test",
      id: "testWebhook",
      tag,
      summary: "Send a test message now",
      maxAtOnce: MAX_TESTS_AT_ONCE,
      description: "The reply is 200 whatever the receiver says. Its `error` is null if the receiver took the message.",
      takes: ["webhook", "project"],
    }),
    endpointFor(retryWebhook, {
      method: "post",
      path: "/webhooks/{webhook}/retry",
      id: "retryWebhook",
      tag,
      summary: "Try the failed message again without waiting",
      takes: ["webhook", "project"],
    }),
    endpointFor(replayWebhook, {
      method: "post",
      path: "/webhooks/{webhook}/replay",
      id: "replayWebhook",
      tag,
      summary: "Move a webhook's cursor, to send again or to skip",
      description: "What is sent again comes in new messages, with new ids.",
      takes: ["webhook", "project", "after"],
    }),
  ]);
}
