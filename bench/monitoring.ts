import { atLeast, atMost, inEmptyFolder, type Verdict } from "./harness.ts";
import { simulate } from "./simulation/simulate.ts";

const SITES = Number(process.env.BENCH_SITE_COUNT ?? 300);
const DAYS = 30;
const QUIET_REQUESTS = 5;
/** By then the first day's pages have had their last revisit, and have been kept for the retention after it. */
const SETTLED_DAY = 14;

/** Thirty days of `crawl-all` and `changes`, with outages and killed crawls. */
export async function monitoring(): Promise<Verdict[]> {
  const { exact, unknowable, wrong, strays, quietDays, keptBytes, ...counts } = await inEmptyFolder((folder) =>
    simulate(folder, SITES, DAYS, Number(process.env.BENCH_SEED ?? 1)),
  );
  const dearest = Math.max(...quietDays);
  console.log(
    [
      `${SITES} sites, ${DAYS} days, ${counts.kills} crawls killed, ${counts.changes} changes, ${counts.idleChanges} of them with the same text`,
      `articles: ${exact.length} exact, ${unknowable.length} changed after their last revisit, ${wrong.length} wrong, ${strays.length} other pages`,
      `${quietDays.length} quiet days: ${(quietDays.reduce((sum, count) => sum + count, 0) / quietDays.length).toFixed(1)} requests on average, ${dearest} at most`,
      `kept KB by day: ${keptBytes.map((bytes) => Math.round(bytes / 1024)).join(" ")}`,
      ...wrong.slice(0, 10),
    ].join("\n"),
  );
  const right = exact.length + unknowable.length;
  const weekFrom = (day: number) => keptBytes.slice(day, day + 7).reduce((sum, bytes) => sum + bytes);
  const growth = weekFrom(DAYS - 7) / weekFrom(SETTLED_DAY);
  return [
    atLeast("articles that the consumer has right", right / (right + wrong.length + strays.length), 1),
    atMost("changes that changed nothing", counts.idleChanges / counts.changes, 0),
    atMost(
      `quiet days of over ${QUIET_REQUESTS} requests`,
      quietDays.filter((count) => count > QUIET_REQUESTS).length / quietDays.length,
      0,
    ),
    {
      name: "kept HTML in the last week, against the third",
      ratio: growth,
      target: "at most 1.05",
      met: growth <= 1.05,
    },
  ];
}
