// Turns zod's issues into sentences that name the key and the fix.

import type { z } from "zod";
import type { Problem } from "../core/errors.ts";
import { startOf } from "../core/well-formed.ts";

const AN_OBJECT = { kind: "an object", example: '{"key": "value"}' };

const KINDS: Record<string, { kind: string; example: string }> = {
  number: { kind: "a number", example: "2 or 0.5" },
  int: { kind: "a whole number", example: "2" },
  boolean: { kind: "true or false", example: "true" },
  string: { kind: "text", example: '"text", in quotes' },
  array: { kind: "a list", example: '["first", "second"]' },
  object: AN_OBJECT,
  record: AN_OBJECT,
};

const MAX_SHOWN_CHARS = 80;

export function keyPath(path: readonly PropertyKey[]): string {
  return path
    .map((part, index) => (typeof part === "number" ? `[${part}]` : `${index ? "." : ""}${String(part)}`))
    .join("");
}

function shown(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return typeof value === "string" ? JSON.stringify(startOf(value, MAX_SHOWN_CHARS)) : String(value);
}

function sentenceFor(issue: z.core.$ZodIssue): Pick<Problem, "problem" | "fix"> {
  switch (issue.code) {
    case "invalid_type": {
      const { kind, example } = KINDS[issue.expected] ?? { kind: issue.expected, example: issue.expected };
      if (issue.input === undefined) return { problem: "is missing", fix: `Add it, as ${kind}.` };
      return { problem: `must be ${kind}, not ${shown(issue.input)}`, fix: `Write it like ${example}.` };
    }
    case "too_small":
      return {
        problem: `${shown(issue.input)} is too small`,
        fix: `Use ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`,
      };
    case "too_big":
      return { problem: `${shown(issue.input)} is too large`, fix: `Use at most ${issue.maximum}.` };
    case "invalid_value":
      return { problem: `${shown(issue.input)} is not allowed`, fix: `Use one of: ${issue.values.join(", ")}.` };
    default:
      return { problem: issue.message, fix: (issue as { params?: { fix?: string } }).params?.fix };
  }
}

export function problemsOf(error: z.ZodError): Problem[] {
  return error.issues.map((issue) => ({ key: keyPath(issue.path) || undefined, ...sentenceFor(issue) }));
}
