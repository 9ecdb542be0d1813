import { defineTables } from "../sql/tables.ts";
import { sqliteKit } from "./column-kit.ts";

export const tables = defineTables(sqliteKit);
