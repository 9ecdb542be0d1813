import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { built } from "../harness.ts";
import { pathsOf, unpacked } from "./files.ts";
import { labelOf, type ManualLabel } from "./label.ts";
import type { Manual } from "./manuals.ts";

const { decodeHtml } = await built("html/decode.js");

export interface ManualPage {
  path: string;
  url: string;
  bytes: Buffer;
  label: ManualLabel;
}

const rankOf = (path: string) => createHash("sha256").update(path).digest("hex");

/** A manual's content pages, in an order that is random but always the same, so that any first few are a sample. */
export function* pagesOf(manual: Manual, most = Number.POSITIVE_INFINITY): Generator<ManualPage> {
  const ranked = pathsOf(manual).map((path) => ({ path, rank: rankOf(path) }));
  let count = 0;
  for (const { path } of ranked.sort((a, b) => a.rank.localeCompare(b.rank))) {
    const bytes = readFileSync(join(unpacked(manual), path));
    const label = labelOf(decodeHtml(bytes), manual);
    if (!label) continue;
    yield { path, url: `https://${manual.name.replaceAll(".", "-")}.example/${path}`, bytes, label };
    if (++count >= most) return;
  }
}
