// Turns a language model's answer into a draft, and refuses the ways in which such models go wrong.
import type { Json } from "../../core/article.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { Page } from "../../html/page.ts";
import { problemsOf } from "../../spider/problems.ts";
import type { Settings } from "../../spider/settings.ts";
import { isRecord } from "../../spider/values.ts";
import type { Draft } from "../extractor.ts";
import { blocksOfMarkdown } from "../markdown-blocks.ts";
import { findDate } from "../metadata/dates.ts";
import { documentTitle } from "../metadata/headline.ts";
import { piecesOf } from "../words.ts";

/** What the endpoint gave, or why it gave nothing. */
export type ModelAnswer = { text: string; isCutOff: boolean } | { failure: Reason };

const RUN_PIECES = 4;
/** Joining and skipping blocks makes a few runs that the page lacks. A sentence of its own makes many in a row. */
const MAX_NEW_RUNS_IN_A_ROW = 6;
const MAX_SURPLUS_RUNS = 20;

const refusal = (message: string): Reason => ({ code: "model_output", message });

function runsOf(pieces: string[]): string[] {
  return Array.from({ length: Math.max(0, pieces.length - RUN_PIECES + 1) }, (_, at) =>
    pieces.slice(at, at + RUN_PIECES).join(" "),
  );
}

function whyNotFromPage(page: Page, texts: string[]): Reason | undefined {
  const pieces = piecesOf([documentTitle(page), ...page.blocks.map(({ text }) => text)].join("\n"));
  const words = new Set(pieces);
  const left = new Map<string, number>();
  for (const run of runsOf(pieces)) left.set(run, (left.get(run) ?? 0) + 1);
  let surplus = 0;
  const seen = new Set<string>();
  for (const text of texts) {
    const own = piecesOf(text);
    const invented = own.find((piece) => !words.has(piece));
    if (invented !== undefined) return refusal(`the answer has "${invented.slice(0, 40)}", which is not on the page`);
    let newInARow = 0;
    for (const run of own.length < RUN_PIECES ? [own.join(" ")] : runsOf(own)) {
      const count = left.get(run);
      newInARow = count === undefined ? newInARow + 1 : 0;
      if (newInARow > MAX_NEW_RUNS_IN_A_ROW)
        return refusal(`the answer has "${run}", in a passage that is not on the page`);
      if (count) left.set(run, count - 1);
      else if (
        seen.has(run) &&
        (count === 0 || !(own.length < RUN_PIECES && texts.length <= page.blocks.length)) &&
        ++surplus > MAX_SURPLUS_RUNS
      ) {
        return refusal(`the answer loops on "${run}"`);
      }
      seen.add(run);
    }
  }
  return undefined;
}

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
