// Asks an OpenAI-compatible chat endpoint, such as llama.cpp's, vLLM's or Ollama's. The user names it, so it may be private.
import { z } from "zod";
import { PageError } from "../core/errors.ts";
import { MAX_PAGE_BYTES } from "../core/limits.ts";
import type { Settings } from "../spider/settings.ts";
import { callService, type Outgoing } from "./connections.ts";
import { networkFailure } from "./failures.ts";
import { wasPromptCut } from "./prompt-cut.ts";
import { isSuccess, statusText } from "./reply.ts";

const replySchema = z.object({
  choices: z.tuple(
    [z.object({ message: z.object({ content: z.string() }), finish_reason: z.string().nullish() })],
    z.unknown(),
  ),
});

const usageSchema = z.object({
  usage: z.object({
    prompt_tokens: z.number(),
    prompt_tokens_details: z.object({ cached_tokens: z.number() }).catch({ cached_tokens: 0 }),
  }),
});

const MAX_QUOTED_CHARS = 200;

const unavailable = (message: string) => new PageError("model_unavailable", message);

interface Endpoint {
  settings: Settings;
  apiKey: string | undefined;
  signal: AbortSignal | undefined;
}

const noCompletion = () => unavailable("READERLM_URL gave no chat completion; it should end in /v1");

/** The server's reply, as JSON of any shape. */
async function complete(prompt: string, maxTokens: number, { settings, apiKey, signal }: Endpoint): Promise<unknown> {
  const base = (settings.READERLM_URL ?? "").replace(/(?:\/chat\/completions)?\/*$/, "");
  const url = `${base}${new URL(base).pathname === "/" ? "/v1" : ""}/chat/completions`;
  const deadline = AbortSignal.timeout(settings.READERLM_TIMEOUT * 1000);
  const request: Outgoing = {
    method: "POST",
    headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify({
      model: settings.READERLM_MODEL,
      max_tokens: maxTokens,
      temperature: 0,
      stream: false,
      messages: [{ role: "user", content: prompt }],
    }),
    signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
  };
  const { status, text } = await callService(url, request, MAX_PAGE_BYTES).catch((error) => {
    signal?.throwIfAborted();
    if (deadline.aborted)
      throw unavailable(`READERLM_URL gave no answer within ${settings.READERLM_TIMEOUT} s (READERLM_TIMEOUT)`);
    throw unavailable(`READERLM_URL: ${networkFailure(error).message}`);
  });
  if (!isSuccess(status)) {
    // Servers repeat a refused key in their error.
    const said = (apiKey ? text.replaceAll(apiKey, "…") : text).slice(0, MAX_QUOTED_CHARS);
    throw unavailable(`READERLM_URL answered ${statusText(status)} ${said}`.trim());
  }
  try {
    return JSON.parse(text);
  } catch {
    throw noCompletion();
  }
}

/** How many tokens of the prompt the server says that it read. A server that does not count says nothing, or 0. */
function promptTokensOf(reply: unknown): number | undefined {
  const usage = usageSchema.safeParse(reply).data?.usage;
  if (!usage || usage.prompt_tokens <= 0) return undefined;
  // The count should include the cached tokens, and evidently does not if they are more.
  const cached = usage.prompt_tokens_details.cached_tokens;
  return usage.prompt_tokens + (cached > usage.prompt_tokens ? cached : 0);
}

/** @throws PageError, or the signal's reason */
export async function askModel(
  prompt: string,
  settings: Settings,
  apiKey: string | undefined,
  signal?: AbortSignal,
): Promise<{ text: string; isCutOff: boolean }> {
  const endpoint = { settings, apiKey, signal };
  const reply = await complete(prompt, settings.READERLM_MAX_TOKENS, endpoint);
  const [choice] = replySchema.safeParse(reply).data?.choices ?? [];
  if (!choice) throw noCompletion();
  const tokens = promptTokensOf(reply);
  const countTokens = async (text: string) => promptTokensOf(await complete(text, 1, endpoint));
  if (tokens !== undefined && (await wasPromptCut(prompt, tokens, countTokens))) {
    throw unavailable(
      `READERLM_URL read only ${tokens} tokens of the page; raise the server's context size (Ollama: OLLAMA_CONTEXT_LENGTH)`,
    );
  }
  return { text: choice.message.content, isCutOff: choice.finish_reason === "length" };
}
