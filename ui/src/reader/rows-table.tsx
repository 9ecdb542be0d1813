// Rows of fields as a table. On a phone each row becomes a list of names and values.
import type { ReactNode } from "react";
import { Table } from "../design/table.tsx";
import { columnsOf, type Fields } from "./fields.ts";
import styles from "./rows-table.module.css";
import { Value } from "./value.tsx";

export function FieldCell({ name, children }: { name: string; children: ReactNode }) {
  return (
    <td data-name={name}>
      <div>{children}</div>
    </td>
  );
}

interface RowsTableProps {
  label: string;
  /** `fieldsOf` makes one from an item. */
  rows: Fields[];
  /** Default: every name that a row has. */
  columns?: string[];
}

/** For a sample: every row is drawn. */
export function RowsTable({ label, rows, columns = columnsOf(rows) }: RowsTableProps) {
  return (
    <Table label={label} className={styles.rows}>
      <thead>
        <tr>
          {columns.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {columns.map((name) => (
              <FieldCell key={name} name={name}>
                <Value value={row[name]} isBrief />
              </FieldCell>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
