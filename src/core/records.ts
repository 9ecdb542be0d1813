// What a page describes beside its text. These keys are stored and printed, so none may be renamed.
import type { Origin } from "./article.ts";

export const RECORD_TYPES = ["product", "recipe", "thread", "job", "event"] as const;
export type RecordType = (typeof RECORD_TYPES)[number];

/** `provenance` says where each field was read. It has null where the page gives no value. */
type RecordOf<Type extends RecordType, Fields> = { type: Type } & Fields & {
    provenance: Record<keyof Fields, Origin | null>;
  };

export type ProductFields = {
  name: string | null;
  /** What a buyer pays for this product today. */
  price: number | null;
  /** The higher price that the page strikes out or compares with. */
  regular_price: number | null;
  /** ISO 4217. */
  currency: string | null;
  sku: string | null;
  gtin: string | null;
  mpn: string | null;
  brand: string | null;
  /** A member of schema.org's ItemAvailability, such as `InStock`. */
  availability: string | null;
  images: string[] | null;
};

export type RecipeFields = {
  name: string | null;
  ingredients: string[] | null;
  instructions: string[] | null;
  yields: string | null;
  /** The times are in minutes. */
  total_time: number | null;
  prep_time: number | null;
  cook_time: number | null;
};

/** `date` is ISO 8601. */
export type Post = { text: string; author: string | null; date: string | null };
export type ThreadFields = {
  posts: Post[];
  /** Whether the page says that the thread goes on after these posts. */
  has_more: boolean;
};

export type JobFields = {
  title: string | null;
  description: string | null;
  hiring_organization: string | null;
  /** An address on one line. Several are joined by semicolons. */
  job_location: string | null;
  /** `TELECOMMUTE` for remote work. */
  job_location_type: string | null;
  /** Such as `FULL_TIME`. Several are joined by commas. */
  employment_type: string | null;
  /** The dates are ISO 8601. */
  date_posted: string | null;
  valid_through: string | null;
  /** The salary, or the lower end of its range. */
  base_salary: number | null;
  /** The upper end of a range. */
  base_salary_max: number | null;
  /** ISO 4217. */
  salary_currency: string | null;
  /** The time that the salary is paid for, such as `HOUR` or `YEAR`. */
  salary_unit: string | null;
};

export type EventOffer = {
  name: string | null;
  price: number | null;
  currency: string | null;
  availability: string | null;
  url: string | null;
};

export type EventFields = {
  name: string | null;
  description: string | null;
  /** The dates are ISO 8601. */
  start_date: string | null;
  end_date: string | null;
  /** A place's name and address on one line, or an online event's URL. Several are joined by semicolons. */
  location: string | null;
  /** Several names are joined by commas. */
  organizer: string | null;
  performer: string | null;
  /** A member of schema.org's EventStatusType, such as `EventCancelled`. */
  event_status: string | null;
  /** Such as `OnlineEventAttendanceMode`. */
  event_attendance_mode: string | null;
  offers: EventOffer[] | null;
};

export type ProductRecord = RecordOf<"product", ProductFields>;
export type RecipeRecord = RecordOf<"recipe", RecipeFields>;
export type ThreadRecord = RecordOf<"thread", ThreadFields>;
export type JobRecord = RecordOf<"job", JobFields>;
export type EventRecord = RecordOf<"event", EventFields>;

export type PageRecord = ProductRecord | RecipeRecord | ThreadRecord | JobRecord | EventRecord;
