// Takes a spider's kept pages through a reextraction in small portions, each of which is saved whole.

import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Log } from "../../core/log.ts";
import type { KeptForRewrite, Rewriter } from "../../store/store.ts";
import type { Rereading } from "./read-again.ts";
import { countPage, emptyTally, pluginFault, type ReextractionTally } from "./tally.ts";

/** Of compressed HTML. Reading so much takes well under a second, and saving its items some tens of milliseconds. */
const PORTION_BYTES = 64 * 1024;

interface RewriteSteps {
  readAgain(pages: KeptForRewrite[]): Promise<Rereading[]>;
  /** Nothing is saved in a dry run. */
  dryRun: boolean;
  signal: AbortSignal;
  log: Log;
  /** After each portion, with the number of pages so far. */
  onPortion(pages: number): void;
}

function sizeOf({ snapshots: [latest] }: KeptForRewrite): number {
  return (latest?.body.length ?? 0) + (latest?.rendered?.length ?? 0) + (latest?.extras?.length ?? 0);
}

async function* portionsOf(rewriter: Rewriter): AsyncGenerator<KeptForRewrite[]> {
  for await (const batch of rewriter.batches()) {
    let portion: KeptForRewrite[] = [];
    let bytes = 0;
    for (const page of batch) {
      if (portion.length > 0 && bytes + sizeOf(page) > PORTION_BYTES) {
        yield portion;
        portion = [];
        bytes = 0;
      }
      portion.push(page);
      bytes += sizeOf(page);
    }
    yield portion;
  }
}

function logPluginFaults(pages: KeptForRewrite[], results: Rereading[], log: Log): void {
  for (const [index, result] of results.entries()) {
    const fault = pluginFault(result);
    if (fault !== undefined) log("error", `failed ${pages[index]?.snapshots[0]?.url}: ${fault}`);
  }
}

/** When the signal fires, the portion under way is given up. The tally then has just the portions that were saved. */
export async function rewriteItems(
  rewriter: Rewriter,
  { readAgain, dryRun, signal, log, onPortion }: RewriteSteps,
): Promise<{ interrupted: boolean } & ReextractionTally> {
  const tally = emptyTally();
  for await (const pages of portionsOf(rewriter)) {
    const results = await readAgain(pages).catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
    if (!results) return { interrupted: true, ...tally };
    const toSave = pages.flatMap((page, index) => {
      const fresh = results[index]?.toSave;
      return fresh ? { page, ...fresh } : [];
    });
    if (!dryRun && toSave.length > 0) await rewriter.save(toSave);
    for (const result of results) countPage(tally, result);
    logPluginFaults(pages, results, log);
    onPortion(tally.pages);
    // SQLite answers at once, so without a thread nothing else would let an abort arrive.
    await letOthersRun();
  }
  return { interrupted: false, ...tally };
}
