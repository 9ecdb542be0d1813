// An export as a job. Its file is kept in the database, where any server finds it by the job's id.
import { z } from "zod";
import { DAY_MS } from "../../../core/clock.ts";
import { ScrapaiError } from "../../../core/errors.ts";
import { EXPORT_CONTENT_TYPES, exportFile } from "../../items/index.ts";
import { searchFor } from "../../items/paged/search-items.ts";
import { stream } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../../spiders/find-spider.ts";
import { found, jobIdInput } from "../queue/describe.ts";
import { type JobAttempt, jobKind } from "../queue/kind.ts";
import { jobStarter } from "../queue/start.ts";
import { SHORT_LANE, spiderNameInput } from "./terms.ts";

const PART_BYTES = 512 * 1024;
const MAX_FILE_BYTES = 1024 ** 3;

const { input: fileInput } = await exportFile.schemas();

const input = fileInput
  .omit({ id: true, offset: true })
  .extend({ spider: spiderNameInput, format: fileInput.shape.format.describe("The file's format.") });

const result = z.object({
  items: z.int(),
  items_without_page: z.int().optional().describe("Only for WARC: the items that it lacks, since no page was kept."),
  name: z.string().describe("A name for the file."),
  content_type: z.string(),
  bytes: z.int(),
});

type ExportedFile = z.output<typeof result>;

/** Gathers an export's many small pieces into parts of one size. */
class PartWriter {
  bytes = 0;
  readonly #attempt: JobAttempt;
  #pieces: Uint8Array[] = [];
  #parts = 0;

  constructor(attempt: JobAttempt) {
    this.#attempt = attempt;
  }

  async add(content: string | Uint8Array): Promise<void> {
    const piece = typeof content === "string" ? Buffer.from(content) : content;
    this.bytes += piece.length;
    if (this.bytes > MAX_FILE_BYTES)
      throw new ScrapaiError("too_large", "The file would be over 1 GiB. Use the streamed export, which has no limit.");
    this.#pieces.push(piece);
    if (this.#unwritten < PART_BYTES) return;
    let rest = Buffer.concat(this.#pieces);
    for (; rest.length >= PART_BYTES; rest = rest.subarray(PART_BYTES))
      await this.#attempt.addFilePart(this.#parts++, rest.subarray(0, PART_BYTES));
    this.#pieces = [rest];
  }

  async end(): Promise<void> {
    if (this.#unwritten > 0) await this.#attempt.addFilePart(this.#parts, Buffer.concat(this.#pieces));
  }

  get #unwritten(): number {
    return this.bytes - this.#parts * PART_BYTES;
  }
}

export const exportKind = jobKind({
  name: "export",
  input,
  result,
  lane: SHORT_LANE,
  keepMs: DAY_MS,
  async check(runtime, { spider, project, search }) {
    const workspace = await workspaceOf({ runtime, project });
    const { name } = await findStoredSpider(spider, workspace);
    if (search !== undefined) searchFor(search, "search", workspace);
    return { spider: name };
  },
  async run(runtime, asked, attempt) {
    const { signal, log } = attempt;
    const { format } = asked;
    await (await runtime.store()).jobs.removeFile(attempt.id);
    const file = new PartWriter(attempt);
    let counts: Pick<ExportedFile, "items" | "items_without_page"> = { items: 0 };
    for await (const event of exportFile(runtime, asked, { signal, log })) {
      if (event.kind === "content") await file.add(event.content);
      if (event.kind === "end") counts = { items: event.count, items_without_page: event.items_without_page };
      attempt.setProgress({ bytes: file.bytes });
    }
    await file.end();
    return {
      result: {
        ...counts,
        name: `${asked.spider}.${format}`,
        content_type: EXPORT_CONTENT_TYPES[format],
        bytes: file.bytes,
      },
    };
  },
  async onEnded(runtime, { id, state }) {
    if (state !== "succeeded") await (await runtime.store()).jobs.removeFile(id);
  },
});

export const startExportJob = jobStarter(exportKind);

const fileEvent = z.discriminatedUnion("kind", [
  result.extend({ kind: z.literal("start") }),
  z.object({ kind: z.literal("content"), content: z.instanceof(Uint8Array<ArrayBufferLike>) }),
]);

/** @throws NotFoundError, or ScrapaiError `conflict` if the job has no file, or not yet */
export const readJobFile = stream(
  { input: z.object({ id: jobIdInput }), output: fileEvent },
  async function* (runtime, { id }): AsyncGenerator<z.output<typeof fileEvent>> {
    const { jobs } = await runtime.store();
    const { kind, state, result: made } = found(await jobs.find(id));
    if (kind !== exportKind.name || state !== "succeeded")
      throw new ScrapaiError("conflict", `Only an export that has succeeded has a file. This ${kind} job is ${state}.`);
    const file = made as ExportedFile;
    yield { kind: "start", ...file };
    for (let part = 0, sent = 0; sent < file.bytes; part++) {
      const content = found(await jobs.filePart(id, part));
      sent += content.length;
      yield { kind: "content", content };
    }
  },
);
