// `new` as a job. Its result is the proposed spider, which it stores only if asked to, and never in a file.
import { z } from "zod";
import { ConfigError, codeOf, ScrapaiError } from "../../../core/errors.ts";
import { parseSpiderFile } from "../../../spider/file.ts";
import { projectInput } from "../../runtime/inputs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { importSpider } from "../../spiders/import-spiders.ts";
import { nameAfterHost } from "../../spiders/new/destination.ts";
import { type WrittenSpider, writeSpider } from "../../spiders/new/index.ts";
import { SURE_ENOUGH } from "../../spiders/new/terms.ts";
import { definitionSchema } from "../../spiders/schemas.ts";
import { type JobAttempt, jobKind } from "../queue/kind.ts";
import { jobStarter } from "../queue/start.ts";
import { SHORT_LANE, showingPauses } from "./terms.ts";

const written = await writeSpider.schemas();

const input = written.input.pick({ url: true, name: true, rows: true, requests: true, settings: true }).extend({
  examples: written.input.shape.example,
  exampleUrls: written.input.shape.exampleUrl,
  project: projectInput,
  save: z.boolean().default(false).describe("Store the spider, if its sample gave an item. Its name must be free."),
});

type Asked = z.output<typeof input>;

const result = written.output.extend({
  definition: definitionSchema.describe("The same as text, as JSON."),
  doubts: z.array(z.string()).describe("What needs a look before the spider is trusted."),
  saved: z.object({ version: z.int() }).nullable(),
});

const toWrite = ({ project: _project, save: _save, examples, exampleUrls, ...brief }: Asked) => ({
  ...brief,
  example: examples,
  exampleUrl: exampleUrls,
});

/** `writeSpider` names its lists as the CLI's repeated flags are named. */
const inPlural = (key: string | undefined) => (key?.startsWith("example") ? `${key}s` : key);

/** `writeSpider` checks all of its input before it looks at its signal, and so before any request. */
async function checkBrief(runtime: Runtime, asked: Asked): Promise<void> {
  await writeSpider(runtime, toWrite(asked), { signal: AbortSignal.abort() }).catch((error) => {
    if (error instanceof ConfigError)
      throw new ConfigError(error.problems.map((found) => ({ ...found, key: inPlural(found.key) })));
    if (codeOf(error) !== "interrupted") throw error;
  });
}

function doubtsOf({ choices, warnings }: WrittenSpider): string[] {
  const unsure = choices.filter(({ confidence }) => confidence < SURE_ENOUGH);
  const doubts = unsure.map(
    ({ choice, confidence, basis }) => `Only ${Math.round(confidence * 100)}% sure of "${choice}": ${basis}.`,
  );
  return [...doubts, ...warnings];
}

/** It is written once, so that a later attempt saves the same spider again, which changes nothing. */
async function proposal(runtime: Runtime, asked: Asked, attempt: JobAttempt) {
  if (attempt.checkpoint) return attempt.checkpoint as z.output<typeof written.output>;
  attempt.setProgress({ requests: 0, max_requests: asked.requests, addresses: 0, content_pages: 0 });
  const writing = writeSpider(runtime, toWrite(asked), {
    signal: attempt.signal,
    log: attempt.log,
    onProgress({ spent, total, page, addresses, contentPages }) {
      attempt.setProgress({ requests: spent, max_requests: total, addresses, content_pages: contentPages });
      attempt.log("info", `Asked for ${page}`);
    },
  });
  const spider = await showingPauses(runtime, [asked.url], attempt, writing);
  if (asked.save) await attempt.saveCheckpoint(spider);
  return spider;
}

async function save(
  runtime: Runtime,
  asked: Asked,
  { name, text }: WrittenSpider,
  definition: Record<string, unknown>,
) {
  const { store, project } = await workspaceOf({ runtime, project: asked.project });
  const stored = await store.findSpider(project, name);
  const isSavedAlready = stored && JSON.stringify(stored.definition) === JSON.stringify(definition);
  const file = { label: `${name}.yaml`, bytes: Buffer.from(text) };
  const { version } = isSavedAlready ? stored : await importSpider(runtime, { spider: file, project, baseVersion: 0 });
  return { version };
}

export const newKind = jobKind({
  name: "new",
  input,
  result,
  lane: SHORT_LANE,
  async check(runtime, asked) {
    await checkBrief(runtime, asked);
    const name = asked.name ?? nameAfterHost(asked.url);
    const { store, project } = await workspaceOf({ runtime, project: asked.project });
    if (asked.save && (await store.findSpider(project, name)))
      throw new ScrapaiError("conflict", `A spider is named "${name}" already. Give another name, or leave out save.`);
    return { spider: name };
  },
  async run(runtime, asked, attempt) {
    const spider = await proposal(runtime, asked, attempt);
    const definition = parseSpiderFile(Buffer.from(spider.text), `${spider.name}.yaml`);
    const unsaved = { ...spider, definition, doubts: doubtsOf(spider), saved: null };
    if (spider.preview.length === 0) {
      const message = `None of the sampled pages gave an item${asked.save ? ", so the spider was not saved" : ""}.`;
      return { result: unsaved, shortfall: { code: "no_items", message } };
    }
    if (!asked.save) return { result: unsaved };
    try {
      return { result: { ...unsaved, saved: await save(runtime, asked, spider, definition) } };
    } catch (error) {
      // The proposal has cost requests, and is still worth having.
      if (codeOf(error) !== "conflict" && codeOf(error) !== "config") throw error;
      const { code, message } = error as ScrapaiError;
      return { result: unsaved, shortfall: { code, message: `The spider was not saved: ${message}` } };
    }
  },
});

export const startNewJob = jobStarter(newKind);
