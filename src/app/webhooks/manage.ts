// What a caller can do with webhooks.
import { setImmediate as letOthersRun } from "node:timers/promises";
import { z } from "zod";
import { DAY_MS, now, nowInIso } from "../../core/clock.ts";
import { ConfigError, NotFoundError, ScrapaiError } from "../../core/errors.ts";
import { newMessageId, newWebhookSecret } from "../../net/webhooks/signature.ts";
import type { Store } from "../../store/store.ts";
import { WEBHOOK_EVENTS, type Webhook } from "../../store/webhooks.ts";
import { projectInput } from "../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../runtime/paging.ts";
import { checkReceiver, receiverHeadersInput, receiverUrlInput } from "../runtime/receivers.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { useCase } from "../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { bodyOf, postTo } from "./messages.ts";
import {
  changeKindsSchema,
  eventsSchema,
  postResultSchema,
  statusOf,
  type WebhookStatus,
  webhookSchema,
} from "./status.ts";

/** In one database. All may be sending at once. */
const MAX_WEBHOOKS = 200;
/** Just under the 1 MiB that nginx takes by default. */
const DEFAULT_MESSAGE_BYTES = 1_000_000;
const OLD_SECRET_MS = DAY_MS;

const url = receiverUrlInput.describe("Where the messages are posted.");
const headers = receiverHeadersInput.describe("Sent with each message. Their values are never shown again.");
const maxBytes = z.int().min(10_000).max(4_000_000).describe("The most that a message with changes may have.");
const after = z.int().min(0);
const oneWebhook = z.object({ webhook: z.int().min(1).describe("A webhook's id."), project: projectInput });

const withSecret = webhookSchema
  .extend({
    secret: z.string().describe("Verifies the messages. It is shown only now."),
  })
  .meta({ id: "WebhookWithSecret" });

function notFound(id: number, { project }: Workspace): NotFoundError {
  return new NotFoundError({ problem: `project "${project}" has no webhook ${id}`, fix: "List its webhooks." });
}

async function findWebhook(runtime: Runtime, { webhook: id, project }: z.output<typeof oneWebhook>) {
  const workspace = await workspaceOf({ runtime, project });
  const webhook = await workspace.store.webhooks.find(id);
  if (webhook?.project !== workspace.project) throw notFound(id, workspace);
  return { ...workspace, webhook };
}

/** Finds the webhook, changes it, and describes the result. */
async function revised(
  runtime: Runtime,
  input: z.output<typeof oneWebhook>,
  revise: (webhook: Webhook, store: Store) => Promise<Webhook | undefined>,
): Promise<WebhookStatus> {
  const found = await findWebhook(runtime, input);
  const result = await revise(found.webhook, found.store);
  if (!result) throw notFound(input.webhook, found);
  return statusOf(result, found.store);
}

/** A cursor beyond the feed's end would skip changes that are yet to come. @throws ConfigError */
function checkSeq(seq: number, last: number): number {
  if (seq <= last) return seq;
  throw new ConfigError({ key: "after", problem: `${seq} is beyond the latest change`, fix: `Use at most ${last}.` });
}

async function statusesOf(webhooks: readonly Webhook[], store: Store): Promise<WebhookStatus[]> {
  const statuses: WebhookStatus[] = [];
  for (const webhook of webhooks) {
    statuses.push(await statusOf(webhook, store));
    // Each may have a long line to count.
    await letOthersRun();
  }
  return statuses;
}

const newWebhook = z.object({
  url,
  spider: z.string().optional().describe("A stored spider. Default: every spider of the project."),
  project: projectInput,
  events: eventsSchema
    .min(1)
    .default([...WEBHOOK_EVENTS])
    .describe("The types of message to send."),
  changes: changeKindsSchema.min(1).default(["new", "changed", "removed"]).describe("The kinds in items.changed."),
  after: after.optional().describe("Begin after this change's seq. 0 sends all that is stored. Default: from now on."),
  headers: headers.optional(),
  maxBytes: maxBytes.default(DEFAULT_MESSAGE_BYTES),
});

export const createWebhook = useCase({ input: newWebhook, output: withSecret }, async (runtime, input) => {
  const workspace = await workspaceOf({ runtime, project: input.project });
  const { store, project } = workspace;
  const spider = input.spider === undefined ? null : (await findStoredSpider(input.spider, workspace)).name;
  await checkReceiver(runtime, input.url);
  const last = await store.webhooks.lastSeq();
  const settings = {
    project,
    spider,
    url: input.url,
    headers: input.headers ?? {},
    events: [...new Set(input.events)],
    changeKinds: [...new Set(input.changes)],
    maxBytes: input.maxBytes,
    secret: newWebhookSecret(),
    cursor: checkSeq(input.after ?? last, last),
  };
  const webhook = await store.webhooks.add(settings, MAX_WEBHOOKS);
  if (webhook) return { ...(await statusOf(webhook, store)), secret: webhook.secret };
  throw new ScrapaiError(
    "busy",
    `There are ${MAX_WEBHOOKS} webhooks already, which is the limit. Delete one. A webhook without a spider follows its whole project.`,
  );
});

export const listWebhooks = useCase(
  { input: z.object({ project: projectInput, ...pagingInputs }), output: pagedSchema(webhookSchema) },
  async (runtime, { project: asked, limit, cursor }) => {
    const { store, project } = await workspaceOf({ runtime, project: asked });
    const found = await store.webhooks.list({ project, afterId: positionOf(cursor, z.int()), limit: limit + 1 });
    const page = firstPageOf(found, limit, ({ id }) => id);
    return { ...page, data: await statusesOf(page.data, store) };
  },
);

/** Those of every project, for the metrics. */
export const allWebhooks = useCase({ input: z.object({}), output: z.array(webhookSchema) }, async (runtime) => {
  const store = await runtime.store();
  return statusesOf(await store.webhooks.list({ limit: MAX_WEBHOOKS }), store);
});

export const getWebhook = useCase({ input: oneWebhook, output: webhookSchema }, async (runtime, input) => {
  const { webhook, store } = await findWebhook(runtime, input);
  return statusOf(webhook, store);
});

/** The headers may hold one receiver's credentials, which another must not get. @throws ConfigError */
function checkHeadersStay({ url, headers }: Webhook, newUrl: string): void {
  if (Object.keys(headers).length === 0 || new URL(url).origin === new URL(newUrl).origin) return;
  throw new ConfigError({
    key: "headers",
    problem: "were given for another host, and are not passed on to this one",
    fix: "Give the headers again, or {} for none.",
  });
}

const webhookEdit = oneWebhook.extend({
  paused: z.boolean().optional().describe("A paused webhook sends nothing and loses nothing."),
  url: url.optional(),
  headers: headers.optional().describe("They replace all the earlier ones."),
  maxBytes: maxBytes.optional(),
});

export const updateWebhook = useCase({ input: webhookEdit, output: webhookSchema }, (runtime, input) =>
  revised(runtime, input, async (webhook, store) => {
    const { url, headers, maxBytes, paused } = input;
    if (url !== undefined && headers === undefined) checkHeadersStay(webhook, url);
    if (url !== undefined) await checkReceiver(runtime, url);
    return store.webhooks.edit(webhook.id, { url, headers, maxBytes, isPaused: paused });
  }),
);

export const deleteWebhook = useCase(
  { input: oneWebhook, output: z.object({ id: z.int(), deleted: z.literal(true) }) },
  async (runtime, input) => {
    const { webhook, store } = await findWebhook(runtime, input);
    await store.webhooks.remove(webhook.id);
    return { id: webhook.id, deleted: true as const };
  },
);

/** The old secret signs too for a day, so that the receiver can change over without refusing a message. */
export const rotateWebhookSecret = useCase({ input: oneWebhook, output: withSecret }, async (runtime, input) => {
  const secret = newWebhookSecret();
  const status = await revised(runtime, input, ({ id }, store) =>
    store.webhooks.rotateSecret(id, secret, now() + OLD_SECRET_MS),
  );
  return { ...status, secret };
});

/** Any edit ends the wait for a retry, and so does one that changes nothing. */
export const retryWebhook = useCase({ input: oneWebhook, output: webhookSchema }, (runtime, input) =>
  revised(runtime, input, ({ id }, store) => store.webhooks.edit(id, {})),
);

export const replayWebhook = useCase(
  {
    input: oneWebhook.extend({ after: after.describe("Go on after this change's seq, before or beyond the cursor.") }),
    output: webhookSchema,
  },
  (runtime, input) =>
    revised(runtime, input, async ({ id, cursor }, { webhooks }) => {
      // The feed ends before the cursor if its latest changes went with their spider.
      const last = Math.max(cursor, await webhooks.lastSeq());
      return webhooks.moveCursor(id, checkSeq(input.after, last));
    }),
);

/** It goes at once and only once, past the line, and leaves the webhook's state as it is. */
export const testWebhook = useCase(
  { input: oneWebhook, output: postResultSchema },
  async (runtime, input, { signal }) => {
    const { webhook } = await findWebhook(runtime, input);
    const message = { messageId: newMessageId(), body: bodyOf(webhook, "webhook.test", nowInIso(), "{}") };
    const { status, error, reply, ms } = await postTo(runtime, webhook, message, signal);
    return { message_id: message.messageId, status, error, reply, ms };
  },
);
