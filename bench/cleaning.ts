import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileFor, generatedSites } from "./generated-sites.ts";
import { CLI, inEmptyFolder, runMeasured, type Verdict } from "./harness.ts";

/** `eval --site-aware` on the generated sites. The news sites repeat a plea and a disclaimer, and the manuals nothing. */
export async function cleaning(): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const kind of ["news", "docs"]) {
    const [plain, aware] = await inEmptyFolder((labels) => {
      for (const { name, folder, truth } of generatedSites().filter(
        (site) => site.truth.kind === kind && !site.name.startsWith("docsify"),
      )) {
        for (const [index, [path, { text }]] of Object.entries(truth.articles).entries()) {
          const stem = join(labels, `${name}-${index}`);
          copyFileSync(fileFor(join(folder, "after"), path) ?? "", `${stem}.html`);
          writeFileSync(`${stem}.txt`, text);
          writeFileSync(`${stem}.json`, JSON.stringify({ url: `http://${name}.example${path}`, ground_truth: {} }));
        }
      }
      return JSON.parse(runMeasured("eval", [CLI, "eval", ".", "--site-aware", "--json"], labels).printed).results;
    });
    for (const { name, pages, precision, recall, f1 } of [plain, aware])
      console.log(
        `${kind}, ${name}: ${pages} pages, precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}, F1 ${f1.toFixed(3)}`,
      );
    verdicts.push({
      name: `F1 with site-aware cleaning, ${kind}`,
      ratio: aware.f1 / plain.f1,
      target: "at least 1",
      met: aware.f1 >= plain.f1,
    });
  }
  return verdicts;
}
