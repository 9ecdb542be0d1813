// The types that a column can have. The use case's schema names them without loading the finder.
export const COLUMN_TYPES = ["text", "number", "price", "date", "url", "image", "list", "boolean"] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];
