// Asks an OpenAI-compatible chat endpoint, such as llama.cpp's, vLLM's or Ollama's. The user names it, so it may be private.
import { request } from "undici";
import { z } from "zod";
import { PageError } from "../core/errors.ts";
import { MAX_PAGE_BYTES } from "../core/limits.ts";
import type { Settings } from "../spider/settings.ts";
import { readBody } from "./body.ts";
import { networkFailure } from "./failures.ts";
import { isSuccess } from "./reply.ts";
import { statusText } from "./robots.ts";

const replySchema = z.object({
  choices: z.tuple(
    [z.object({ message: z.object({ content: z.string() }), finish_reason: z.string().nullish() })],
    z.unknown(),
  ),
});

const MAX_QUOTED_CHARS = 200;

const unavailable = (message: string) => new PageError("model_unavailable", message);

async function post(
  url: string,
  settings: Settings,
  prompt: string,
  apiKey: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const { READERLM_MODEL: model, READERLM_MAX_TOKENS: max_tokens } = settings;
  const { statusCode, body } = await request(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify({
      model,
      max_tokens,
      temperature: 0,
      stream: false,
      messages: [{ role: "user", content: prompt }],
    }),
    headersTimeout: 0,
    bodyTimeout: 0,
    signal,
  });
  const text = String((await readBody(body, undefined, MAX_PAGE_BYTES)).bytes);
  if (isSuccess(statusCode)) return text;
  // Servers repeat a refused key in their error.
  const said = (apiKey ? text.replaceAll(apiKey, "…") : text).slice(0, MAX_QUOTED_CHARS);
  throw unavailable(`READERLM_URL answered ${statusText(statusCode)} ${said}`.trim());
}

/** @throws PageError, or the signal's reason */
export async function askModel(
  prompt: string,
  settings: Settings,
  apiKey: string | undefined,
  signal?: AbortSignal,
): Promise<{ text: string; isCutOff: boolean }> {
  const base = (settings.READERLM_URL ?? "").replace(/(?:\/chat\/completions)?\/*$/, "");
  const url = `${base}${new URL(base).pathname === "/" ? "/v1" : ""}/chat/completions`;
  const deadline = AbortSignal.timeout(settings.READERLM_TIMEOUT * 1000);
  const text = await post(url, settings, prompt, apiKey, signal ? AbortSignal.any([signal, deadline]) : deadline).catch(
    (error) => {
      signal?.throwIfAborted();
      if (deadline.aborted)
        throw unavailable(`READERLM_URL gave no answer within ${settings.READERLM_TIMEOUT} s (READERLM_TIMEOUT)`);
      throw error instanceof PageError ? error : unavailable(`READERLM_URL: ${networkFailure(error).message}`);
    },
  );
  try {
    const [{ message, finish_reason }] = replySchema.parse(JSON.parse(text)).choices;
    return { text: message.content, isCutOff: finish_reason === "length" };
  } catch {
    throw unavailable("READERLM_URL gave no chat completion; it should end in /v1");
  }
}
