// Tells whether a model server dropped part of a prompt to fit its context, as Ollama does without a word.
// We do not have the model's tokenizer, so a count can only raise a doubt. The server itself then settles it.
import { randomUUID } from "node:crypto";

/** Cleaned HTML mostly has fewer bytes to a token than this. */
const USUAL_MAX_BYTES_PER_TOKEN = 5;
/** Context sizes, and the halves that some servers cut a prompt to, are multiples of these. */
const CONTEXT_STEPS = [512, 1000];
const CONTEXT_SLACK_TOKENS = 8;

/** At least 128 tokens for any tokenizer. */
const PADDING = Array.from({ length: 128 }, (_, number) => number).join(" ");
/** Well below the padding's size, since the chat template's tokens may be counted one time and cached the next. */
const MIN_GROWTH_TOKENS = 48;

function isNearContextSize(tokens: number): boolean {
  return CONTEXT_STEPS.some((step) => {
    const nearest = Math.max(1, Math.round(tokens / step)) * step;
    return Math.abs(tokens - nearest) <= CONTEXT_SLACK_TOKENS;
  });
}

/** `tokens` is the server's count for the prompt, and `countTokens` asks it for another's. */
export async function wasPromptCut(
  prompt: string,
  tokens: number,
  countTokens: (prompt: string) => Promise<number | undefined>,
): Promise<boolean> {
  const isTooFew = tokens < Buffer.byteLength(prompt) / USUAL_MAX_BYTES_PER_TOKEN;
  if (!isTooFew && !isNearContextSize(tokens)) return false;
  // A longer prompt has a higher count unless it is cut too. Its new beginning keeps it out of the server's cache.
  const longer = await countTokens(`${randomUUID()} ${PADDING}\n${prompt}`);
  return longer !== undefined && longer - tokens < MIN_GROWTH_TOKENS;
}
