// What the user asks for, as the form holds it and as the server takes it.
import type { InputOf } from "../api/client.ts";

export interface Brief {
  url: string;
  kind: "articles" | "rows";
  example: string;
  requests: string;
}

export const EMPTY_BRIEF: Brief = { url: "", kind: "articles", example: "", requests: "" };

export function inputOf({ url, kind, example, requests }: Brief): InputOf<"POST /proposals"> {
  return {
    url,
    rows: kind === "rows",
    examples: example.trim() ? [example] : undefined,
    requests: requests && kind === "articles" ? Number(requests) : undefined,
  };
}

export function briefOf(jobInput: Record<string, unknown>): Brief {
  const { url, rows, examples, requests } = jobInput as InputOf<"POST /proposals">;
  return { url, kind: rows ? "rows" : "articles", example: examples?.[0] ?? "", requests: `${requests ?? ""}` };
}
