// Parts of an input that many use cases share.
import { z } from "zod";

export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, "must be bytes");

export const projectInput = z.string().optional().describe('A group of spiders. Default: "default".');

/** A front end that has read the content itself, as from standard input, gives it with a label for messages. */
export const fileInput = z.union([z.string(), z.object({ label: z.string(), bytes: bytes })]);

export type FileInput = z.output<typeof fileInput>;

/** For use cases that run a spider, and so find it with `findSpiderSource`. */
export const spiderInput = fileInput.describe("A stored spider's name, a file's name in spiders/, or a path.");

/** For use cases that read what a spider has stored, and so find it with `findStoredSpider`. */
export const storedSpiderInput = z.string().describe("A stored spider's name, or the file that it came from.");
