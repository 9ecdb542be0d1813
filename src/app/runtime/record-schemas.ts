// A page's record, for the output of any use case that gives one.
import { z } from "zod";
import { ORIGINS } from "../../core/article.ts";
import type { PageRecord, RecordType } from "../../core/records.ts";

const text = z.string().nullable();
const texts = z.array(z.string()).nullable();
const amount = z.number().nullable();
const date = text.describe("ISO 8601.");
const currency = text.describe("ISO 4217.");
const minutes = amount.describe("In minutes.");

function recordSchemaOf<Type extends RecordType, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  const origins = Object.fromEntries(Object.keys(fields).map((name) => [name, z.enum(ORIGINS).nullable()]));
  const provenance = z.object(origins as Record<keyof Fields, (typeof origins)[string]>);
  return z.object({ type: z.literal(type), ...fields, provenance: provenance.describe("Where each field was read.") });
}

export const pageRecordSchema = z
  .discriminatedUnion("type", [
    recordSchemaOf("product", {
      name: text,
      price: amount.describe("What a buyer pays today."),
      regular_price: amount.describe("The higher price that the page strikes out or compares with."),
      currency,
      sku: text,
      gtin: text,
      mpn: text,
      brand: text,
      availability: text.describe("Such as InStock or OutOfStock."),
      images: texts,
    }),
    recordSchemaOf("recipe", {
      name: text,
      ingredients: texts,
      instructions: texts,
      yields: text,
      total_time: minutes,
      prep_time: minutes,
      cook_time: minutes,
    }),
    recordSchemaOf("thread", {
      posts: z.array(z.object({ text: z.string(), author: text, date })),
      has_more: z.boolean().describe("Whether the thread goes on after these posts."),
    }),
    recordSchemaOf("job", {
      title: text,
      description: text,
      hiring_organization: text,
      job_location: text,
      job_location_type: text.describe("TELECOMMUTE for remote work."),
      employment_type: text,
      date_posted: date,
      valid_through: date,
      base_salary: amount.describe("The salary, or the lower end of its range."),
      base_salary_max: amount.describe("The upper end of a range."),
      salary_currency: currency,
      salary_unit: text.describe("Such as HOUR or YEAR."),
    }),
    recordSchemaOf("event", {
      name: text,
      description: text,
      start_date: date,
      end_date: date,
      location: text,
      organizer: text,
      performer: text,
      event_status: text.describe("Such as EventScheduled or EventCancelled."),
      event_attendance_mode: text.describe("Such as OnlineEventAttendanceMode."),
      offers: z.array(z.object({ name: text, price: amount, currency, availability: text, url: text })).nullable(),
    }),
  ])
  .meta({ id: "PageRecord" }) satisfies z.ZodType<PageRecord>;
