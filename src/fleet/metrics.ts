// A worker's figures, served for Prometheus.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { ConfigError, messageOf } from "../core/errors.ts";
import type { OptionName } from "../core/option-names.ts";

const COUNTED = ["pages", "items", "failed"] as const;
type Counts = Record<(typeof COUNTED)[number], number>;

export class Metrics {
  readonly #registry = new Registry();
  readonly pages = this.#counter("pages", "Pages that were requested and came to an end.");
  readonly items = this.#counter("items", "Pages that gave an item.");
  readonly failed = this.#counter("failed_pages", "Pages that could not be fetched or read.");
  readonly jobs = new Gauge({ name: "scrapai_jobs", help: "Jobs under way.", registers: [this.#registry] });
  readonly healthy = new Gauge({
    name: "scrapai_spider_healthy",
    help: "1 if the last health check that this worker ran found nothing.",
    labelNames: ["project", "spider"],
    registers: [this.#registry],
  });

  /** Gives a function that takes one shard's running totals, and adds what is new in them to the counters. */
  progressCounter(labels: { project: string; spider: string }): (totals: Counts) => void {
    let counted: Counts = { pages: 0, items: 0, failed: 0 };
    return (totals) => {
      for (const name of COUNTED) this[name].inc(labels, totals[name] - counted[name]);
      counted = totals;
    };
  }

  async serve(host: string, port: number, optionName: OptionName): Promise<{ url: string; close(): void }> {
    collectDefaultMetrics({ register: this.#registry });
    const server = createServer(async (request, response) => {
      if (request.url?.split("?")[0] !== "/metrics") response.writeHead(404).end();
      else response.writeHead(200, { "content-type": this.#registry.contentType }).end(await this.#registry.metrics());
    });
    try {
      await once(server.listen(port, host), "listening");
    } catch (error) {
      throw new ConfigError({
        key: optionName("metricsPort"),
        problem: messageOf(error),
        fix: `Choose another port or ${optionName("metricsHost")}.`,
      });
    }
    return {
      url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/metrics`,
      close: () => server.close().closeAllConnections(),
    };
  }

  #counter(name: string, help: string) {
    return new Counter({
      name: `scrapai_${name}_total`,
      help,
      labelNames: ["project", "spider"],
      registers: [this.#registry],
    });
  }
}
