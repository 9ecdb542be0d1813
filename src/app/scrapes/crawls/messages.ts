// Sends the messages of crawls' and batches' webhooks. Each set has a turn of its own, so that no receiver waits for another.
import { createHmac } from "node:crypto";
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { z } from "zod";
import { now } from "../../../core/clock.ts";
import { backOffMs } from "../../../net/webhooks/back-off.ts";
import type {
  ScrapeEvent,
  ScrapeMessage,
  ScrapeSending,
  ScrapeSet,
  ScrapeSetKind,
  ScrapeWebhook,
} from "../../../store/scrapes.ts";
import { postWebhook } from "../../runtime/receivers.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Context } from "../../runtime/use-case.ts";
import { keptDocument, type keptDocumentSchema } from "./read-sets.ts";

/** Well over what a try may take. After a crash in mid-try, the set's messages wait for the rest of it. */
const CLAIM_MS = 30_000;
/** With `backOffMs`, these take about 40 minutes. The later messages then get their chance. */
const MAX_TRIES = 15;
/** The receiver will never take this message, and may well take the next. */
const TOO_LARGE = 413;
const RECEIVERS_AT_ONCE = 64;
const STANDARD_PREFIX = "whsec_";

export interface ScrapeNews {
  id: string;
  kind: ScrapeSetKind;
  event: ScrapeEvent;
  messageId: string;
  error: string | null;
  documents: z.output<typeof keptDocumentSchema>[];
  metadata: ScrapeWebhook["metadata"];
}

export interface MessageTerms {
  /** It is asked for only when there is something to sign. */
  secret(): string;
  bodyOf(news: ScrapeNews): string;
}

/** Any other text is its own key, as with the `raw` format of Standard Webhooks' libraries. */
const asStandardSecret = (secret: string) =>
  secret.startsWith(STANDARD_PREFIX) ? secret : STANDARD_PREFIX + Buffer.from(secret).toString("base64");

export class MessageSender {
  readonly #runtime: Runtime;
  readonly #terms: MessageTerms;
  readonly #context: Context;
  readonly #turns = new Map<number, Promise<void>>();

  constructor(runtime: Runtime, terms: MessageTerms, context: Context) {
    this.#runtime = runtime;
    this.#terms = terms;
    this.#context = context;
  }

  /** It does not wait for the turns that it starts. Their failures go to `onFault`. */
  async startDueTurns(onFault: (error: unknown) => Promise<void>): Promise<void> {
    const { sending } = (await this.#runtime.store()).scrapes;
    for (const setId of await sending.due(RECEIVERS_AT_ONCE)) {
      if (this.#turns.has(setId) || this.#turns.size >= RECEIVERS_AT_ONCE) continue;
      const turn = this.#takeTurn(sending, setId).catch(onFault);
      this.#turns.set(
        setId,
        turn.finally(() => this.#turns.delete(setId)),
      );
    }
  }

  async allEnded(): Promise<void> {
    await Promise.all(this.#turns.values());
  }

  async #takeTurn(sending: ScrapeSending, setId: number): Promise<void> {
    const { signal, log } = this.#context;
    while (!signal.aborted) {
      const claimed = await sending.claim(setId, now() + CLAIM_MS);
      if (!claimed) return;
      const { set, message } = claimed;
      const result = await this.#post(set, message).catch(async (error) => {
        await sending.release(set);
        throw error;
      });
      const failures = set.sendFailures + 1;
      const isRetried = result.error !== null && result.status !== TOO_LARGE && failures < MAX_TRIES;
      const retryAt = isRetried ? now() + backOffMs(failures, result) : undefined;
      await sending.record(set, message, { error: result.error, retryAt });
      // The log names no URL, since many services keep a secret in the path.
      const fate = isRetried ? "will be tried again" : "was given up";
      if (result.error !== null)
        log("warning", `A crawl's message ${fate}: ${result.error}.`, { crawl: set.uuid, failures });
      await letOthersRun();
    }
  }

  async #post({ uuid, kind, webhook }: ScrapeSet, { messageId, event, error, document }: ScrapeMessage) {
    const { url, headers, metadata } = webhook as ScrapeWebhook;
    const documents = document ? [keptDocument(document)] : [];
    const body = this.#terms.bodyOf({ id: uuid, kind, event, messageId, error, documents, metadata });
    const secret = this.#terms.secret();
    const signature = { "x-firecrawl-signature": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}` };
    const message = {
      url,
      headers: { ...headers, ...signature },
      id: messageId,
      body,
      secrets: [asStandardSecret(secret)],
    };
    return postWebhook(this.#runtime, message, this.#context.signal);
  }
}
