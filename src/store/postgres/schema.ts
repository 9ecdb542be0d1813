import { defineTables } from "../sql/tables.ts";
import { postgresKit } from "./column-kit.ts";

export const tables = defineTables(postgresKit);
