// BENCH_MANUALS=FOLDER node bench/dist/manuals/main.js
// Writes labelled samples of the manuals, for `train` and `eval`, to FOLDER/labelled/development and …/held-out.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { manualsFolder } from "./files.ts";
import { DEVELOPMENT, HELD_OUT, type Manual } from "./manuals.ts";
import { pagesOf } from "./sample.ts";

const PAGES_PER_MANUAL = 20;

function writeCorpus(manuals: Manual[], folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  for (const part of ["html", "ground-truth"]) mkdirSync(join(folder, part), { recursive: true });
  for (const manual of manuals) {
    for (const { path, url, bytes, label } of pagesOf(manual, PAGES_PER_MANUAL)) {
      const id = `${manual.name}--${path.replace(/\.html?$/, "").replace(/[^\w.-]+/g, "-")}`;
      const truth = {
        url,
        _internal: { page_type: { primary: "documentation" }, code: label.code },
        ground_truth: {
          main_content: label.text,
          ...(!label.mayHaveAuthor && { author: null }),
          ...(!label.mayHaveDate && { publish_date: null }),
        },
      };
      writeFileSync(join(folder, "html", `${id}.html.gz`), gzipSync(bytes));
      writeFileSync(join(folder, "ground-truth", `${id}.json`), JSON.stringify(truth));
    }
  }
}

writeCorpus(DEVELOPMENT, join(manualsFolder(), "labelled/development"));
writeCorpus(HELD_OUT, join(manualsFolder(), "labelled/held-out"));
