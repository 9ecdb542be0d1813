import { listOf } from "../../core/lists.ts";
import type { Block, Cell } from "../../html/block.ts";

export type RowBlock = Extract<Block, { kind: "row" }>;

/** Spans are cheap to write and costly to fill, so past this many columns a cell takes just one. */
const MAX_SPANNED_COLUMNS = 100;

/** Gathers consecutive rows of one table into an array; other blocks stay as they are. */
export function groupRows(blocks: readonly Block[]): (Exclude<Block, RowBlock> | RowBlock[])[] {
  const groups = listOf<Exclude<Block, RowBlock> | RowBlock[]>();
  for (const block of blocks) {
    const last = groups.at(-1);
    if (block.kind !== "row") groups.push(block);
    else if (Array.isArray(last) && last[0]?.table === block.table) last.push(block);
    else groups.push(listOf(block));
  }
  return groups;
}

/** Lays rows out as a browser does. A cell that spans stands in each place that it covers. */
export function layOut(rows: readonly RowBlock[]): (Cell | undefined)[][] {
  const hanging: { cell: Cell; lastRow: number }[] = [];
  return rows.map((row, index) => {
    const line = Array.from(hanging, (above) => (above && above.lastRow >= index ? above.cell : undefined));
    let column = 0;
    for (const cell of row.cells) {
      while (line[column]) column++;
      const end = Math.max(column + 1, Math.min(column + cell.columns, MAX_SPANNED_COLUMNS));
      for (; column < end; column++) {
        line[column] = cell;
        if (cell.rows > 1 && column < MAX_SPANNED_COLUMNS) hanging[column] = { cell, lastRow: index + cell.rows - 1 };
      }
    }
    return line;
  });
}
