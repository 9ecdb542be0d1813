import { type Command, InvalidArgumentError } from "commander";
import {
  type Evaluation,
  evaluate,
  FOCUSES,
  figure,
  type InputOf,
  ScrapaiError,
  TOKEN_KINDS,
  tablesOf,
  writeWholeFile,
} from "../../app/index.ts";
import { createLog } from "../logging.ts";
import { type CommonFlags, choice, decimal, jsonFlag, projectFlag, repeatable } from "../options.ts";
import { runtime } from "../runtime.ts";
import { parseSettings } from "../scrapy-args.ts";
import { spiderArgument } from "../standard-input.ts";
import { oneLine, plural, print, printJson, table } from "../terminal.ts";

interface Flags extends CommonFlags, Omit<InputOf<typeof evaluate>, "folder" | "spider" | "report"> {
  spider?: string[];
  report?: string;
  minF1?: number;
  set?: string[];
}

const MAX_NOTE_CHARS = 140;

function linesOf({ folder, pages, results }: Evaluation): string[] {
  const indented = (rows: string[][], rightAligned: (column: number) => boolean) =>
    table(rows, rightAligned).map((line) => `  ${line}`);
  const tables = tablesOf(results).flatMap(({ title, rows }) => [
    "",
    title,
    ...indented(
      rows.map((row) => row.map((cell) => oneLine(cell))),
      (column) => column > 0,
    ),
  ]);
  const worst = results.flatMap(({ name, worst }) => {
    const rows = worst.map(({ id, url, f1, failure, message }) => [
      figure(f1),
      failure,
      oneLine(id, 40),
      oneLine(message ?? url ?? "", MAX_NOTE_CHARS),
    ]);
    return rows.length > 0 ? ["", `Worst pages for ${name}`, ...indented(rows, () => false)] : [];
  });
  return [`${folder}: ${plural(pages, "page")}`, ...tables, ...worst];
}

function share(value: string): number {
  if (decimal(value) <= 1) return decimal(value);
  throw new InvalidArgumentError("Give a number from 0 to 1, like 0.9.");
}

async function run(folder: string, flags: Flags): Promise<void> {
  const { project, extractors, order, predictions, focus, siteAware, folds, tokens, withTitle } = flags;
  const input = {
    folder,
    project,
    extractors,
    order,
    predictions,
    focus,
    siteAware,
    folds,
    tokens,
    withTitle,
    spider: await Promise.all((flags.spider ?? []).map(spiderArgument)),
    settings: parseSettings(flags.set ?? [], "--set"),
    report: flags.report !== undefined,
  };
  const { report_html = "", ...evaluation } = await evaluate(runtime(), input, {
    log: createLog({ logLevel: "info" }),
  });
  if (flags.report !== undefined) await writeWholeFile(flags.report, [report_html]);
  if (!flags.json)
    print(...linesOf(evaluation), ...(flags.report === undefined ? [] : ["", `Report: ${flags.report}`]));
  // Other tools are there for comparison, and are not the user's to fix.
  const own = evaluation.results.slice(0, evaluation.results.length - (flags.predictions?.length ?? 0));
  const failing = own.find(({ f1 }) => (f1 ?? 0) < (flags.minF1 ?? 0));
  if (failing) {
    const error = new ScrapaiError(
      "below_min_f1",
      `${failing.name} has an F1 of ${failing.f1?.toFixed(4)}, under --min-f1 ${flags.minF1}.`,
    );
    throw Object.assign(error, { summary: evaluation });
  }
  if (flags.json) printJson(evaluation);
}

export function addEval(program: Command): void {
  program
    .command("eval")
    .description("score extractors on a folder of labelled pages")
    .argument("<folder>", "NAME.html beside NAME.txt, or html/ beside ground-truth/")
    .option("--extractors <names>", 'score each of these alone; "default" is the default chain', repeatable)
    .option("--order <names>", "score this chain; may be repeated", repeatable)
    .option("--spider <spider>", "score this spider's chain and fields; may be repeated", repeatable)
    .option(
      "--predictions <name=folder>",
      "score another tool's ID.txt, ID.md or ID.json files; may be repeated",
      repeatable,
    )
    .option("--focus <focus>", FOCUSES.join(", "), choice(FOCUSES))
    .option("-s, --set <key=value>", "a setting for every chain; may be repeated", repeatable)
    .option("--site-aware", "also score each with what its site repeats taken out")
    .option("--folds <folder>", "cross-validate, with the models of train --folds")
    .option("--tokens <kind>", TOKEN_KINDS.join(", "), choice(TOKEN_KINDS), "words")
    .option("--with-title", "score the title and the content, for labels that have both", false)
    .option("--min-f1 <f1>", "exit 1 if a chain or a spider scores under this", share)
    .option("--report <file>", "also write an HTML report")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(run);
}
