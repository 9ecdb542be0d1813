// The archives of one crawl, as a site that can be asked for any URL. They are read once to learn where each reply lies.
import { MAX_PAGE_BYTES } from "../core/limits.ts";
import { isHtml, isSuccess, mayBeHtml } from "../net/reply.ts";
import { bodyOf, whyNoBody } from "./body.ts";
import { type Capture, captureIn, urlIn, withOriginal } from "./captures.ts";
import { type Damage, damageOf } from "./damage.ts";
import { areConcurrent } from "./entries.ts";
import type { InputFile } from "./inputs.ts";
import { mayBeOriginal, needsOriginal, Originals } from "./originals.ts";
import { contextIn, type PageContext } from "./page-context.ts";
import { Shelf, type Shelved } from "./shelf.ts";
import { headerSizeIn } from "./warc/header-lines.ts";
import type { WarcRecord } from "./warc/read-records.ts";
import { recordsOf, type WarcFile, warcFilesOf } from "./warc-files.ts";

export interface CataloguedPage {
  url: string;
  /** The body of the POST that it answered. */
  form: string | undefined;
  /** Only in our own exports. `ownCallback` is one that no rule chose. */
  exported: (Pick<PageContext, "spider" | "callback"> & { ownCallback: string | undefined }) | undefined;
}

interface Listed extends CataloguedPage {
  rank: number;
  fetchedAt: number;
  mayBePage: boolean;
  record: Shelved;
  context: Shelved | undefined;
  /** Only for a revisit. */
  original?: Shelved | undefined;
}

export interface CatalogueOptions {
  /** The same for all spellings of one page. */
  keyOf(url: string): string;
  signal: AbortSignal;
  onFile(file: InputFile): void;
  onDamage(damage: Damage): void;
}

/** Of a URL's captures the latest of the highest rank counts. So a page is not lost to a later error. */
const RANKS = { whole: 3, redirect: 2, partial: 1, error: 0 };
const FIRST_ERROR_STATUS = 400;
/** A longer body is no form, and need not be remembered. */
const MAX_FORM_BYTES = 64 * 1024;

function rankOf(capture: Capture): number {
  if (needsOriginal(capture)) return RANKS.whole;
  if (isSuccess(capture.status)) return whyNoBody(capture) ? RANKS.partial : RANKS.whole;
  return capture.status < FIRST_ERROR_STATUS && "location" in capture.headers ? RANKS.redirect : RANKS.error;
}

/** Only a reply whose type is vague, such as `text/plain`, has to be looked into. */
async function mayBePage(capture: Capture): Promise<boolean> {
  const { status, headers } = capture;
  const isServed = isSuccess(status) || needsOriginal(capture);
  if (!isServed || !mayBeHtml(headers)) return false;
  if (isHtml({ headers, body: new Uint8Array() })) return true;
  if (needsOriginal(capture)) return !("content-type" in headers);
  return bodyOf(capture, MAX_PAGE_BYTES).then(
    (body) => isHtml({ headers, body }),
    () => false,
  );
}

/** How the reply was asked for: with a form, without one, or in a way that a crawl never asks. */
function askingOf(request: WarcRecord | undefined): { form?: string } | undefined {
  if (!request) return {};
  const { block } = request;
  const method = /^[A-Z]+(?= )/.exec(block.toString("latin1", 0, 16))?.[0] ?? "GET";
  if (method === "GET") return {};
  const body = block.subarray(headerSizeIn(block) ?? block.length);
  return method === "POST" && body.length <= MAX_FORM_BYTES ? { form: String(body) } : undefined;
}

export class Catalogue {
  readonly #options: CatalogueOptions;
  readonly #shelf = new Shelf();
  readonly #listed = new Map<string, Listed>();
  /** These two are needed only until everything has been read. */
  #originals = new Originals();
  #revisits: { listed: Listed; keys: string[] }[] = [];

  /** The caller closes it. @throws ScrapaiError, or the signal's reason */
  static async of(files: readonly InputFile[], options: CatalogueOptions): Promise<Catalogue> {
    const catalogue = new Catalogue(options);
    try {
      for (const file of files) {
        options.onFile(file);
        for (const warc of await warcFilesOf(file)) await catalogue.#read(warc);
      }
      catalogue.#listRevisits();
      return catalogue;
    } catch (error) {
      await catalogue.close();
      throw error;
    }
  }

  private constructor(options: CatalogueOptions) {
    this.#options = options;
  }

  async find(url: string, form: string | undefined): Promise<Capture | undefined> {
    const listed = this.#listed.get(this.#keyOf(url, form));
    if (!listed) return undefined;
    const captureAt = async (shelved: Shelved | undefined) => shelved && captureIn(await this.#shelf.get(shelved));
    const capture = await captureAt(listed.record);
    if (!capture) return undefined;
    if (needsOriginal(capture)) return withOriginal(capture, await captureAt(listed.original));
    return { ...capture, context: listed.context && contextIn(await this.#shelf.get(listed.context)) };
  }

  /** The successful replies that may be HTML, and all that we exported, in the order of the archives. */
  *pages(): Generator<CataloguedPage> {
    for (const listed of this.#listed.values()) if (listed.mayBePage) yield listed;
  }

  close(): Promise<void> {
    return this.#shelf.close();
  }

  #keyOf(url: string, form: string | undefined): string {
    return this.#options.keyOf(url) + (form === undefined ? "" : ` ${form}`);
  }

  /** A reply's request, or its context, is the record before it or the one after it. */
  async #read(warc: WarcFile): Promise<void> {
    const { signal, onDamage } = this.#options;
    let before: WarcRecord | undefined;
    let current: WarcRecord | undefined;
    for await (const next of recordsOf(warc)) {
      signal.throwIfAborted();
      if ("problem" in next) {
        onDamage(damageOf(warc.label, next));
        continue;
      }
      if (current) await this.#add(current, [before, next], warc);
      before = current;
      current = next;
    }
    if (current) await this.#add(current, [before], warc);
  }

  async #add(record: WarcRecord, neighbours: (WarcRecord | undefined)[], warc: WarcFile): Promise<void> {
    const capture = urlIn(record) === undefined ? undefined : captureIn(record);
    if (!capture) return;
    const companion = (type: string) =>
      neighbours.find((other) => other?.type === type && areConcurrent(other, record));
    const asking = askingOf(companion("request"));
    if (!asking) return;
    const metadata = companion("metadata");
    const context = metadata && contextIn(metadata);
    const listed: Listed = {
      url: capture.url,
      form: context?.form ?? asking.form,
      exported: context && {
        spider: context.spider,
        callback: context.callback,
        ownCallback: context.extras?.callback,
      },
      rank: rankOf(capture),
      fetchedAt: capture.fetchedAt ?? 0,
      mayBePage: context !== undefined || (await mayBePage(capture)),
      record: await this.#shelf.put(record, warc),
      context: metadata && context && (await this.#shelf.put(metadata, warc)),
    };
    if (mayBeOriginal(capture)) this.#originals.add(record, listed.record);
    if (needsOriginal(capture)) this.#revisits.push({ listed, keys: capture.originalKeys ?? [] });
    else this.#offer(listed);
  }

  #listRevisits(): void {
    for (const { listed, keys } of this.#revisits) {
      const original = this.#originals.find(keys);
      this.#offer({ ...listed, original, rank: original ? RANKS.whole : RANKS.partial });
    }
    this.#originals = new Originals();
    this.#revisits = [];
  }

  #offer(listed: Listed): void {
    const key = this.#keyOf(listed.url, listed.form);
    const rival = this.#listed.get(key);
    const isBetter = !rival || (listed.rank - rival.rank || listed.fetchedAt - rival.fetchedAt) >= 0;
    if (isBetter) this.#listed.set(key, listed);
  }
}
