// The paths that the directive `record` may name.
import { suggest } from "../core/nearest.ts";
import type {
  EventFields,
  EventOffer,
  JobFields,
  Post,
  ProductFields,
  RecipeFields,
  ThreadFields,
} from "../core/records.ts";

const namesOf = <Fields>(...names: (keyof Fields & string)[]): string[] => names;

/** The fields that are lists, each with the fields of its entries. An entry that is text has none. */
const LISTS = new Map([
  ["images", []],
  ["ingredients", []],
  ["instructions", []],
  ["posts", namesOf<Post>("text", "author", "date")],
  ["offers", namesOf<EventOffer>("name", "price", "currency", "availability", "url")],
]);

const SINGLE_VALUES = [
  ...namesOf<ProductFields>("name", "price", "regular_price", "currency", "sku", "gtin", "mpn", "brand"),
  ...namesOf<ProductFields>("availability"),
  ...namesOf<RecipeFields>("yields", "total_time", "prep_time", "cook_time"),
  ...namesOf<ThreadFields>("has_more"),
  ...namesOf<JobFields>("title", "description", "hiring_organization", "job_location", "job_location_type"),
  ...namesOf<JobFields>("employment_type", "date_posted", "valid_through"),
  ...namesOf<JobFields>("base_salary", "base_salary_max", "salary_currency", "salary_unit"),
  ...namesOf<EventFields>("start_date", "end_date", "location", "organizer", "performer"),
  ...namesOf<EventFields>("event_status", "event_attendance_mode"),
];

const FIELDS = [...SINGLE_VALUES, ...LISTS.keys()];
export const RECORD_FIELDS = [...FIELDS, "type", "provenance"];

const ENTRY = /^(?:-?\d+|\*)$/;

interface PathProblem {
  problem: string;
  fix: string;
}

function unknownField(name: string, owner: string, known: readonly string[]): PathProblem {
  return { problem: `${owner} has no field "${name}"`, fix: suggest(name, known) };
}

/** `steps` must end after the first `length` of them, which lead to a single value. */
function pastValue(steps: readonly string[], length: number): PathProblem | undefined {
  const value = steps.slice(0, length).join(".");
  return steps.length > length ? { problem: `"${value}" has no parts`, fix: `Write "${value}".` } : undefined;
}

function problemInList(steps: readonly string[], inner: readonly string[]): PathProblem | undefined {
  const [list, entry, field] = steps;
  if (entry === undefined) return undefined;
  if (!ENTRY.test(entry)) {
    const rest = inner.includes(entry) ? `.${entry}` : "";
    return {
      problem: `"${list}" is a list`,
      fix: `Write "${list}.0${rest}" for the first, or "${list}.*${rest}" for all.`,
    };
  }
  if (inner.length === 0) return pastValue(steps, 2);
  if (field !== undefined && !inner.includes(field)) return unknownField(field, `an entry of "${list}"`, inner);
  return pastValue(steps, 3);
}

/** Why no record has a value at these steps. Nothing if one may. */
export function recordPathProblem(steps: readonly string[]): PathProblem | undefined {
  const [field, inner] = steps;
  if (field === undefined) return undefined;
  if (!RECORD_FIELDS.includes(field)) return unknownField(field, "a record", RECORD_FIELDS);
  const entryFields = LISTS.get(field);
  if (entryFields) return problemInList(steps, entryFields);
  if (field !== "provenance") return pastValue(steps, 1);
  return inner === undefined || FIELDS.includes(inner) ? pastValue(steps, 2) : unknownField(inner, "a record", FIELDS);
}

/** The fields of the entries that `rows` would find at these steps. Nothing unless they name a list. */
export const entryFieldsAt = ([list = "", ...rest]: readonly string[]) =>
  rest.every((step) => step === "*") ? LISTS.get(list) : undefined;
