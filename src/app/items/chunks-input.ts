import { z } from "zod";
import { MIN_CHUNK_CHARS } from "../../export/terms.ts";

export const chunksInput = z
  .int()
  .min(MIN_CHUNK_CHARS)
  .optional()
  .describe("Cut each text into chunks of at most this many characters.");
