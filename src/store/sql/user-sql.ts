import { unwantedSql } from "../refusals.ts";

const LEADING_COMMENTS = /^(?:\s+|--[^\n]*|\/\*[\s\S]*?\*\/)*/;

/** Whether the statement of `db query` says that it writes. @throws ConfigError for any other kind */
export function announcesWrite(text: string): boolean {
  const verb = /^\w*/.exec(text.replace(LEADING_COMMENTS, ""))?.[0].toLowerCase() ?? "";
  if (!["select", "with", "update", "delete"].includes(verb)) throw unwantedSql();
  return verb === "update" || verb === "delete";
}
