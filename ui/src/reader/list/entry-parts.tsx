// What a list and a table both show of an entry.
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Item } from "../../api/routes.d.ts";
import { Badge } from "../../design/badge.tsx";
import type { Entry } from "./pages.ts";
import type { Origin } from "./places.ts";

/** A match starts and ends with a letter or a digit, which tells its stars from most of a text's own. */
const MATCH = /\*\*([\p{L}\p{N}](?:[^*]*[\p{L}\p{N}\p{M}])?)\*\*/u;

interface ItemLinkProps {
  entry: Entry;
  origin: Origin;
  className?: string;
  children: ReactNode;
}

export function ItemLink({ entry: { spider, item, version }, origin, ...rest }: ItemLinkProps) {
  return (
    <Link
      to="/spiders/$spider/items/$id"
      params={{ spider, id: `${item.id}` }}
      search={{ view: version?.change === "changed" ? "history" : undefined }}
      state={{ origin }}
      data-opens-item
      {...rest}
    />
  );
}

export function ItemBadges({ item }: { item: Item }) {
  return (
    <>
      {item.removed_at && <Badge tone="bad">{item.moved_to ? "Moved" : "Removed"}</Badge>}
      {Boolean(item.warnings?.length) && <Badge tone="warning">May be incomplete</Badge>}
      {item.duplicate_of && <Badge>Duplicate</Badge>}
    </>
  );
}

export function Snippet({ text }: { text: string }) {
  return text.split(MATCH).map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}
