// A worker's figures, served for Prometheus.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { ConfigError, messageOf } from "../core/errors.ts";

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

  async serve(host: string, port: number): Promise<{ url: string; close(): void }> {
    collectDefaultMetrics({ register: this.#registry });
    const server = createServer(async (request, response) => {
      if (request.url?.split("?")[0] !== "/metrics") response.writeHead(404).end();
      else response.writeHead(200, { "content-type": this.#registry.contentType }).end(await this.#registry.metrics());
    });
    try {
      await once(server.listen(port, host), "listening");
    } catch (error) {
      throw new ConfigError({
        key: "--metrics-port",
        problem: messageOf(error),
        fix: "Choose another port or --metrics-host.",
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
