// V8 takes its optimising compiler for free, since that runs on a spare core. Once every core reads pages it is not, and
// by default it takes over a third of the CPU time of each thread's first few hundred pages.
import { setFlagsFromString } from "node:v8";

/** Each inlined function is compiled again for each caller, and again whenever that caller meets a new kind of page. */
const LESS_INLINING = "--max-inlined-bytecode-size-cumulative=150";
/** A regular expression is otherwise compiled twice: to bytecode for its first use, and to machine code for its second. */
const REGEXPS_AT_ONCE = "--regexp-tier-up-ticks=0";

/** V8 prints an error for a flag that it does not know, so a Node that these have not been tried on gets none. */
const LAST_TRIED_NODE = 26;

/** These only change numbers that V8 reads at each decision, so unlike most flags they can be set while code runs. */
export function compilerFlagsFor(nodeMajor: number): string[] {
  if (nodeMajor > LAST_TRIED_NODE) return [];
  // A function must run six times as much as by default before it is optimised.
  const optimiseLater = nodeMajor <= 20 ? "--interrupt-budget=400000" : "--invocation-count-for-turbofan=18000";
  return [optimiseLater, LESS_INLINING, REGEXPS_AT_ONCE];
}

let maySet = false;

/** For the command line alone. The flags hold for the whole process, and a library user's is not ours to change. */
export function allowCompilerSettings(): void {
  maySet = true;
}

/** For reading pages on every core. Other work loses by it: a crawl of tiny pages takes a sixth longer. */
export function spareTheCompiler(): void {
  if (!maySet) return;
  maySet = false;
  for (const flag of compilerFlagsFor(Number.parseInt(process.versions.node, 10))) setFlagsFromString(flag);
}
