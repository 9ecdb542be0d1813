// The sender. Each webhook that is due gets a turn of its own, so that no receiver waits for another.
import { setMaxListeners } from "node:events";
import { setImmediate as letOthersRun, setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { now, nowInIso } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { backOffMs } from "../../net/webhooks/back-off.ts";
import type { Store } from "../../store/store.ts";
import type { OutgoingMessage, StoredWebhooks, Webhook, WebhookAttempt } from "../../store/webhooks.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { messageFor, postTo } from "./messages.ts";

/** Other processes write to the database too, so the sender can only look. */
const POLL_MS = 250;
const DATABASE_RETRY_MS = 2000;

class Sender {
  readonly #runtime: Runtime;
  readonly #context: Context<WebhookAttempt>;
  /** The turns under way, by their webhooks' ids. */
  readonly #turns = new Map<number, Promise<void>>();
  /** It holds the locks, and is opened only once a webhook is due. A lock that is lost with it takes the right to write along. */
  #ownStore: Store | undefined;

  constructor(runtime: Runtime, context: Context<WebhookAttempt>) {
    this.#runtime = runtime;
    this.#context = context;
  }

  async run(): Promise<void> {
    const { signal } = this.#context;
    // Every turn listens to it.
    setMaxListeners(0, signal);
    while (!signal.aborted) {
      await this.#startDueTurns().catch((error) => this.#waitOut(error));
      await this.#rest(POLL_MS);
    }
    await Promise.all(this.#turns.values());
    await this.#ownStore?.close();
  }

  #rest(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.#context.signal }).catch(() => {});
  }

  async #waitOut(error: unknown, about = {}): Promise<void> {
    if (this.#context.signal.aborted) return;
    this.#context.log("error", `Webhooks are held up, and will be tried again: ${messageOf(error)}`, about);
    await this.#rest(DATABASE_RETRY_MS);
  }

  async #startDueTurns(): Promise<void> {
    const due = await (await this.#runtime.store()).webhooks.due(now());
    for (const id of due.filter((one) => !this.#turns.has(one))) {
      this.#ownStore ??= await this.#runtime.connect();
      const turn = this.#takeTurn(this.#ownStore.webhooks, id).catch((error) => this.#waitOut(error, { webhook: id }));
      this.#turns.set(
        id,
        turn.finally(() => this.#turns.delete(id)),
      );
      await letOthersRun();
    }
  }

  /** Sends what waits now. Later changes gather for the next turn, so a crawl does not make a message of each. */
  async #takeTurn(store: StoredWebhooks, id: number): Promise<void> {
    const unlock = await store.lock(id);
    if (!unlock) return;
    try {
      const upTo = await store.lastSeq();
      while (!this.#context.signal.aborted && (await this.#step(store, id, upTo))) await letOthersRun();
    } finally {
      await unlock();
    }
  }

  /** Says whether there may be more to do. It reads the webhook afresh, so an edit counts from the next message on. */
  async #step(store: StoredWebhooks, id: number, upTo: number): Promise<boolean> {
    const webhook = await store.find(id);
    if (!webhook || webhook.isPaused || webhook.nextTryAt > now()) return false;
    let message = await store.outgoing(webhook);
    if (!message) {
      const next = await store.nextInLine(webhook, upTo);
      if (!next) return false;
      message = messageFor(this.#runtime, webhook, next);
      if (!message) await store.passOver(webhook, next.through);
      if (!message || !(await store.setOutgoing(webhook, message))) return true;
    }
    await this.#try(store, webhook, message);
    return true;
  }

  async #try(store: StoredWebhooks, webhook: Webhook, message: OutgoingMessage): Promise<void> {
    const { signal, log, onProgress } = this.#context;
    const head = { at: nowInIso(), message_id: message.messageId, type: message.type, after: webhook.cursor };
    const { retryAfterMs, ...result } = await postTo(this.#runtime, webhook, message, signal);
    const attempt = { ...head, ...result };
    // The log names no URL, since many services keep a secret in the path.
    const about = { webhook: webhook.id, message_id: message.messageId };
    onProgress(attempt);
    if (attempt.error === null) {
      await store.recordDelivery(webhook, attempt);
      return log(webhook.failures > 0 ? "info" : "debug", "A webhook's message was delivered.", about);
    }
    const failures = webhook.failures + 1;
    await store.recordFailure(webhook, attempt, now() + backOffMs(failures, { retryAfterMs }));
    log("warning", `A webhook's message will be tried again: ${attempt.error}.`, { ...about, failures });
  }
}

/** Sends until the signal fires, and reports each attempt as progress. It outlasts a database that is down. */
export const deliverWebhooks = useCase(
  { input: z.object({}), output: z.void() },
  (runtime, _input, context: Context<WebhookAttempt>) => new Sender(runtime, context).run(),
);
