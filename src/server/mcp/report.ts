import { stringify } from "yaml";

const isEmpty = (value: unknown) =>
  value === null || value === undefined || (typeof value === "object" && Object.keys(value).length === 0);

/** Data of any size as a text, which can be read in parts. YAML takes fewer tokens than JSON. Empty keys are left out. */
export function reportOf(data: Record<string, unknown>): string {
  const filled = Object.entries(data).filter(([, value]) => !isEmpty(value));
  return filled.length === 0
    ? ""
    : stringify(Object.fromEntries(filled), { lineWidth: 0, aliasDuplicateObjects: false });
}
