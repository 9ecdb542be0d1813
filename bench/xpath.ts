import { built, type Verdict } from "./harness.ts";

const { parseHtml } = await built("html/parse.js");
const { compileSelector } = await built("html/selector.js");

const FEW_ROWS = 10_000;
const MANY_ROWS = 100_000;
/** Quadratic time would give 10. The rest is for the garbage collector and the processor's caches. */
const MAX_SLOWDOWN = 3;

/** Each is read in every row. All but the first two look outside it. */
const FIELDS = [
  "./td[2]/text()",
  ".//a/@href",
  "xpath:following-sibling::tr[1]/td[1]",
  "xpath:following-sibling::tr/td/text()",
  "xpath:preceding-sibling::tr[th][1]",
  "xpath:preceding::h2[1]",
  "xpath:count(preceding-sibling::tr)",
  "../tr[1]/th",
  "xpath:ancestor::table//th",
  "//td",
];

function microsecondsPerRow(count: number): number {
  const rows = Array.from({ length: count }, (_, row) => `<tr><td>${row}<td><a href="/${row}">Row</a> ${row}`);
  const document = parseHtml(`<h2>Rows</h2><table><tr><th>Number${rows.join("")}</table>`);
  const fields = FIELDS.map((source) => compileSelector(source));
  const before = process.cpuUsage();
  for (const row of compileSelector("//table/tr[td]").select(document))
    for (const field of fields) field.select(row, 1);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / count;
}

/** Whether a row costs as much in a long table as in a short one. */
export async function xpath(): Promise<Verdict[]> {
  // The first run also pays for compiling the code.
  microsecondsPerRow(FEW_ROWS);
  const few = microsecondsPerRow(FEW_ROWS);
  const many = microsecondsPerRow(MANY_ROWS);
  console.log(
    `${FIELDS.length} XPath fields: ${few.toFixed(0)} µs of CPU a row in ${FEW_ROWS} rows, ${many.toFixed(0)} in ${MANY_ROWS}`,
  );
  const ratio = many / few;
  return [
    {
      name: "a row's cost in a table ten times as long",
      ratio,
      target: `at most ${MAX_SLOWDOWN}`,
      met: ratio <= MAX_SLOWDOWN,
    },
  ];
}
