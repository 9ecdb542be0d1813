import { Counter, Gauge } from "prom-client";
import { allWebhooks, deliverWebhooks, type OutputOf } from "../../app/index.ts";
import type { BackgroundWork, Serving } from "../parts.ts";

type WebhookStatus = OutputOf<typeof allWebhooks>[number];

const secondsSince = (time: string | null) => (time === null ? 0 : (Date.now() - Date.parse(time)) / 1000);

/** They are read from the database, so every server that shares it gives the same. */
function addGauges({ runtime, metrics }: Serving): void {
  let reading: Promise<WebhookStatus[]> | undefined;
  /** The gauges of one scrape share a reading. The other metrics are still wanted while the database is down. */
  function read(): Promise<WebhookStatus[]> {
    reading ??= allWebhooks(runtime, {})
      .catch(() => [])
      .finally(() => {
        reading = undefined;
      });
    return reading;
  }
  const add = (name: string, help: string, figureOf: (webhook: WebhookStatus) => number) =>
    new Gauge({
      name,
      help,
      labelNames: ["webhook"],
      registers: [metrics],
      async collect() {
        const webhooks = await read();
        this.reset();
        for (const webhook of webhooks) this.set({ webhook: webhook.id }, figureOf(webhook));
      },
    });
  add("scrapai_webhook_waiting", "The changes and events that are yet to be delivered.", ({ waiting }) => waiting);
  add("scrapai_webhook_failing_seconds", "How long every try has failed.", (one) => secondsSince(one.failing_since));
}

export const sendWebhooks: BackgroundWork = async (serving) => {
  const { runtime, log, metrics, stopping } = serving;
  addGauges(serving);
  const attempts = new Counter({
    name: "scrapai_webhook_attempts_total",
    help: "This server's tries to deliver a message.",
    labelNames: ["type", "result"],
    registers: [metrics],
  });
  await deliverWebhooks(
    runtime,
    {},
    {
      signal: stopping,
      log,
      onProgress: ({ type, error }) => attempts.inc({ type, result: error === null ? "delivered" : "failed" }),
    },
  );
};
