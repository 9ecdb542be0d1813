// Turns a language model's answer into a draft, and refuses the ways in which such models go wrong.
import type { Json } from "../../core/article.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import { problemsOf } from "../../spider/problems.ts";
import type { Settings } from "../../spider/settings.ts";
import { isRecord } from "../../spider/values.ts";
import type { Draft } from "../extractor.ts";
import { blocksOfMarkdown } from "../markdown-blocks.ts";
import { findDate } from "../metadata/date-text/find-date.ts";
import { refusal, whyNotFromPage } from "./grounding.ts";

/** What the endpoint gave, or why it gave nothing. */
export type ModelAnswer = { text: string; isCutOff: boolean } | { failure: Reason };

function leavesOf(value: Json): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

function jsonDraft(page: Page, text: string, schema: NonNullable<Settings["READERLM_SCHEMA"]>): Draft | Reason {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    return refusal("the answer is not JSON");
  }
  const result = schema.validator.safeParse(value, { reportInput: true });
  const [problem] = result.success ? [] : problemsOf(result.error);
  if (problem)
    return refusal(`the answer breaks READERLM_SCHEMA: ${[problem.key, problem.problem].filter(Boolean).join(" ")}`);
  if (!isRecord(value)) return refusal("the answer is not a JSON object");
  const { title, content, author, published_date, ...fields } = value;
  const asText = (field: Json | undefined) => leavesOf(field ?? null).join(", ") || undefined;
  const blocks = blocksOfMarkdown(leavesOf(content ?? null).join("\n\n"));
  // A date is rewritten on the way, so it is compared as a day.
  const date = findDate(asText(published_date) ?? "");
  const day = date?.slice(0, "YYYY-MM-DD".length);
  if (day && !page.html.includes(day) && !page.blocks.some((block) => findDate(block.text)?.startsWith(day))) {
    return refusal(`the answer has the date ${day}, which is not on the page`);
  }
  const others = leavesOf([title ?? null, author ?? null, fields]).filter((leaf) => !page.html.includes(leaf));
  const unfounded =
    whyNotFromPage(
      page,
      blocks.map((block) => block.text),
    ) ?? whyNotFromPage(page, others);
  return (
    unfounded ?? {
      blocks,
      title: asText(title),
      author: asText(author),
      date,
      origin: "model",
      isRecord: content == null,
      metadata: () => fields,
    }
  );
}

export function readAnswer(page: Page, answer: ModelAnswer, { READERLM_SCHEMA }: Settings): Draft | Reason {
  if ("failure" in answer) return answer.failure;
  if (answer.isCutOff) return refusal("the answer was cut off; raise READERLM_MAX_TOKENS or the server's context size");
  // The model wraps its whole answer in a fence.
  const text = answer.text.trim();
  const opening = /^```(?:markdown|md|json)\n/.exec(text)?.[0];
  if (opening && !text.endsWith("```")) return refusal("the answer was cut off before its closing fence");
  const body = opening ? text.slice(opening.length, -"```".length) : text;
  if (READERLM_SCHEMA) return jsonDraft(page, body, READERLM_SCHEMA);
  const blocks = blocksOfMarkdown(body);
  return (
    whyNotFromPage(
      page,
      blocks.map((block) => block.text),
    ) ?? { blocks }
  );
}
