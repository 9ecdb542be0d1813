// Rows and records, with a column for each field.
import { Columns3 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "../../design/button.tsx";
import { classes } from "../../design/classes.ts";
import { Dialog } from "../../design/dialog.tsx";
import { Checkbox } from "../../design/fields.tsx";
import { Stack } from "../../design/layout.tsx";
import { Table } from "../../design/table.tsx";
import { columnsOf, type Fields, fieldsOf, hasOwnFields, valueAsText } from "../fields.ts";
import rowStyles from "../rows-table.module.css";
import { FieldCell } from "../rows-table.tsx";
import { Value } from "../value.tsx";
import { layoutOf, usualColumns } from "./columns.ts";
import { ENTRY_FIELDS } from "./entry-list.tsx";
import { ItemBadges, ItemLink } from "./entry-parts.tsx";
import styles from "./entry-table.module.css";
import { type DrawnRow, type DrawnRows, LongList } from "./long-list.tsx";
import type { Entry, ListSource } from "./pages.ts";

const USUAL_HEIGHT = 37;
/** Nobody needs to hide any of so few. */
const FEW_COLUMNS = 5;

export const TABLE_FIELDS = [...ENTRY_FIELDS.filter((name) => name !== "excerpt"), "content", "metadata"] as const;

interface ColumnChoice {
  /** Undefined leaves the choice to the table. */
  chosen: string[] | undefined;
  onChoose(names: string[]): void;
}

function ColumnsButton({
  names,
  shown,
  onChoose,
}: { names: string[]; shown: string[] } & Pick<ColumnChoice, "onChoose">) {
  const [isOpen, setOpen] = useState(false);
  const toggle = (name: string) => onChoose(names.filter((one) => shown.includes(one) !== (one === name)));
  return (
    <div className={styles.columns}>
      <Button variant="quiet" icon={Columns3} onClick={() => setOpen(true)}>
        {shown.length < names.length ? `${shown.length} of ${names.length} columns` : "Columns"}
      </Button>
      {isOpen && (
        <Dialog title="Columns" onClose={() => setOpen(false)}>
          <Stack gap={2}>
            {names.map((name) => (
              <Checkbox
                key={name}
                checked={shown.includes(name)}
                disabled={shown.length === 1 && shown.includes(name)}
                onChange={() => toggle(name)}
              >
                {name}
              </Checkbox>
            ))}
          </Stack>
        </Dialog>
      )}
    </div>
  );
}

/** A row's `url` field is stored as the item's address. Rows without one all have their listing's, which is not worth a column. */
const haveOwnUrls = (entries: Entry[]) => new Set(entries.map(({ item }) => item.url.split("#")[0])).size > 1;

function cellsOf({ item }: Entry, withUrl: boolean): Fields {
  return withUrl && hasOwnFields(item) ? { ...fieldsOf(item), url: item.url } : fieldsOf(item);
}

/** The first cell opens the item. */
function Cells({ entry, origin, shown }: Pick<DrawnRow, "origin"> & { entry: Entry; shown: string[] }) {
  const fields = new Map(Object.entries(cellsOf(entry, true)));
  return shown.map((name, at) => (
    <FieldCell key={name} name={name}>
      {at > 0 ? (
        <Value value={fields.get(name)} isBrief />
      ) : (
        <div className={styles.lead}>
          <ItemLink entry={entry} origin={origin}>
            <Value value={valueAsText(fields.get(name)).replace(/^https?:\/\//i, "")} isBrief />
          </ItemLink>
          <ItemBadges item={entry.item} />
        </div>
      )}
    </FieldCell>
  ));
}

const Space = ({ height }: { height: number }) => height > 0 && <tr style={{ height }} aria-hidden />;

function Rows({ drawn, chosen, onChoose }: { drawn: DrawnRows } & ColumnChoice) {
  const { rows, firstEntries, spaceBefore, spaceAfter, measure } = drawn;
  const sample = useMemo(() => {
    const withUrl = haveOwnUrls(firstEntries);
    return firstEntries.map((entry) => cellsOf(entry, withUrl));
  }, [firstEntries]);
  // Rows further down may have fields that the first ones lack, as those of another callback do.
  const [names, setNames] = useState(() => columnsOf(sample));
  const met = columnsOf([...sample, ...rows.flatMap(({ entry }) => (entry ? [fieldsOf(entry.item)] : []))]);
  if (met.some((name) => !names.includes(name))) setNames([...new Set([...names, ...met])]);
  const layout = useMemo(() => {
    const known = names.filter((name) => chosen?.includes(name));
    return layoutOf(known.length > 0 ? known : usualColumns(names, sample), sample);
  }, [names, chosen, sample]);
  const shown = layout.map(({ name }) => name);
  return (
    <div className={styles.frame}>
      {(names.length > FEW_COLUMNS || chosen) && <ColumnsButton names={names} shown={shown} onChoose={onChoose} />}
      <Table label="Items" className={classes(rowStyles.rows, styles.table)}>
        <thead>
          <tr>
            {layout.map(({ name, width }) => (
              <th key={name} style={{ width }} title={name}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Space height={spaceBefore} />
          {rows.map(({ entry, origin, height }) =>
            entry ? (
              <tr key={origin.index} ref={measure} data-index={origin.index}>
                <Cells entry={entry} origin={origin} shown={shown} />
              </tr>
            ) : (
              <tr key={`awaited ${origin.index}`} style={{ height }} aria-busy="true" />
            ),
          )}
          <Space height={spaceAfter} />
        </tbody>
      </Table>
    </div>
  );
}

export function EntryTable({ source, empty, ...choice }: { source: ListSource; empty: ReactNode } & ColumnChoice) {
  return (
    <LongList source={source} empty={empty} usualHeight={USUAL_HEIGHT}>
      {(drawn) => <Rows drawn={drawn} {...choice} />}
    </LongList>
  );
}
