import { useRead } from "../api/hooks.ts";
import { useProject } from "../shell/address.ts";

const MAX_SPIDERS = 1000;

interface SpiderSelectProps {
  value: string | undefined;
  onChange(spider: string | undefined): void;
}

export function SpiderSelect({ value = "", onChange }: SpiderSelectProps) {
  const spiders = useRead("GET /spiders", { project: useProject(), limit: MAX_SPIDERS }).data;
  const names = new Set([...(spiders?.data.map(({ name }) => name) ?? []), value].filter(Boolean));
  return (
    <select aria-label="Spider" value={value} onChange={(event) => onChange(event.target.value || undefined)}>
      <option value="">All spiders</option>
      {Array.from(names, (name) => (
        <option key={name}>{name}</option>
      ))}
      {spiders?.next_cursor && <option disabled>For any other, open the spider itself</option>}
    </select>
  );
}
