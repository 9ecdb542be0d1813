import { CLI, inEmptyFolder, runMeasured, type Verdict, withServer } from "./harness.ts";
import { fill, VOCABULARY, word } from "./stored-items.ts";

const [SMALL, LARGE] = [100_000, 1_000_000];
const [TIME_TARGET, MEMORY_TARGET] = [3, 1.5];
const REPEATS = 3;

const COMMANDS: Record<string, string[]> = {
  show: ["show", "bench"],
  "search for a rare word": ["show", "bench", "--search", word(VOCABULARY - 1)],
  "search for a word that most items have": ["show", "bench", "--search", word(1)],
  "search for two middling words": ["show", "bench", "--search", `${word(50)} ${word(200)}`],
  "a crawl of one page": ["crawl", "bench", "--log-level", "critical"],
};

function figuresIn(folder: string): [name: string, figure: number, unit: "s" | "MB"][] {
  const run = (args: string[]) => runMeasured(args.join(" "), [CLI, ...args], folder);
  const fastest = (args: string[]) => Math.min(...Array.from({ length: REPEATS }, () => run(args).seconds));
  return [
    ...Object.entries(COMMANDS).map(([name, args]): [string, number, "s"] => [name, fastest(args), "s"]),
    ...["jsonl", "csv", "parquet"].map((format): [string, number, "MB"] => [
      `peak memory of a ${format} export`,
      run(["export", "bench", "-f", format, "-o", "exported"]).peakMb,
      "MB",
    ]),
  ];
}

/** Whether commands stay as quick, and exports as small, when a spider has ten times the items. */
export function storage(): Promise<Verdict[]> {
  return withServer(["generated", "1"], (site) =>
    inEmptyFolder(async (folder) => {
      await fill(folder, site, 0, SMALL);
      const small = figuresIn(folder);
      await fill(folder, site, SMALL, LARGE);
      return figuresIn(folder).map(([name, figure, unit], index) => {
        const [before = 0, target] = [small[index]?.[1], unit === "s" ? TIME_TARGET : MEMORY_TARGET];
        console.log(
          `${name}: ${before.toFixed(2)} ${unit} at ${SMALL} items, ${figure.toFixed(2)} ${unit} at ${LARGE}`,
        );
        return {
          name: `${name}, at ten times the items`,
          ratio: figure / before,
          target: `at most ${target}`,
          met: figure / before <= target,
        };
      });
    }),
  );
}
