import { expect } from "vitest";
import { getJob, importSpider, runJobs } from "../../src/app/index.ts";
import { articleSite, html, serve } from "./server.ts";
import { spiderFor } from "./workspace.ts";

export const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 30 });

/** Starts a job over REST, and gives it. */
export async function startJob(api, path, body = {}, options = {}) {
  const reply = await api.post(path, body, options);
  expect(reply.status, reply.text).toBe(202);
  return reply.body;
}

export const jobNow = async (api, { id }) => (await api.get(`jobs/${id}`)).body;
export const jobAtEnd = async (api, { id }) => (await api.get(`jobs/${id}?wait=100`)).body;
export const runJob = async (api, ...start) => jobAtEnd(api, await startJob(api, ...start));

/** Runs the stored jobs in the workspace's own runtime, which starts no threads, until this one has ended. */
export async function withoutServer(space, { id }) {
  const stop = new AbortController();
  const running = space.run(runJobs, {}, { signal: stop.signal });
  const job = await space.run(getJob, { id, wait: 100 });
  stop.abort();
  await running;
  return job;
}

export const storeSpider = (space, definition) => space.run(importSpider, { spider: { definition } });

/** A stored spider, and its site of `count` articles. Those after the first `served` are held back until `allow`. */
export async function heldSite(space, { name = "test", count = 6, served = 0, settings = {} } = {}) {
  const routes = articleSite(count);
  let allowed = served;
  let held = [];
  const answerHeld = () => {
    held = held.filter(({ response }) => !response.destroyed);
    for (; allowed > 0 && held.length > 0; allowed--) held.shift().answer();
  };
  for (const [path, page] of Object.entries(routes).filter(([path]) => path !== "/")) {
    routes[path] = (request, response) => {
      held.push({ response, answer: () => html(page)(request, response) });
      answerHeld();
    };
  }
  const site = await serve(routes);
  await storeSpider(space, spiderFor(site, settings, { name }));
  function allow(more = Number.POSITIVE_INFINITY) {
    allowed += more;
    answerHeld();
  }
  return { ...site, allow };
}

/** The server-sent events of a reply's text, each with its data parsed. */
export function eventsIn(text) {
  const blocks = text.split("\n\n").filter((block) => block.includes("data: "));
  return blocks.map((block) => {
    const { data, ...fields } = Object.fromEntries(
      block.split("\n").map((line) => /^(\w+): (.*)$/.exec(line).slice(1)),
    );
    return { ...fields, data: JSON.parse(data) };
  });
}
