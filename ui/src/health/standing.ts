// Whether a repair that was found still fits the spider.
import type { RepairJobResult, Spider } from "../api/routes.d.ts";

export type Standing = "open" | "applied" | "outdated";

function valueAt(definition: unknown, path: (string | number)[]): unknown {
  return path.reduce((value, step) => (value as Record<string, unknown> | undefined)?.[step], definition) ?? null;
}

export function standingOf(repair: RepairJobResult, { version, definition }: Spider): Standing {
  if (version === repair.version) return "open";
  const changes = repair.fields.flatMap((field) => field.changes);
  const hasThem = changes.every(
    ({ path, after }) => JSON.stringify(valueAt(definition, path)) === JSON.stringify(after),
  );
  return changes.length > 0 && hasThem ? "applied" : "outdated";
}
