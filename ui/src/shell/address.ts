// What a view keeps in its address, beside its path. Every value is text, so the address reads as it was typed.
import { useSearch } from "@tanstack/react-router";

export const parseSearch = (search: string) => Object.fromEntries(new URLSearchParams(search));

export function stringifySearch(values: Record<string, unknown>): string {
  const pairs = Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** A route's `validateSearch`, for the names that it takes. */
export function textParams<Name extends string>(...names: Name[]) {
  type Values = { [Key in Name]?: string };
  return (search: Record<string, unknown>) =>
    Object.fromEntries(names.filter((name) => search[name]).map((name) => [name, `${search[name]}`])) as Values;
}

/** The value if it is one of the choices. An address can hold anything. */
export const oneOf = <Choice extends string>(choices: readonly Choice[], value: string | undefined) =>
  choices.find((choice) => choice === value);

/** Undefined is the server's default project. Every link keeps it. */
export const useProject = (): string | undefined => useSearch({ strict: false, select: ({ project }) => project });
