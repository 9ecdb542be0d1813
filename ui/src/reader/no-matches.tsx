import { SearchX } from "lucide-react";
import { Empty } from "../design/states.tsx";

export function NoMatches({ hasFilters }: { hasFilters?: boolean }) {
  return (
    <Empty icon={SearchX} title="Nothing matches">
      Every word must occur. Try fewer words{hasFilters && " or filters"}, or the start of a word, such as{" "}
      <code>harb*</code>.
    </Empty>
  );
}
