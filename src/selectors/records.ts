// Typed fields for the pages that describe a product, a job or an event with schema.org.
import { recordsOf, recordValues } from "../extract/metadata/records.ts";
import type { Page } from "../html/page.ts";

type Field = [name: string, paths: string[], type?: "float" | "int" | "date"];

const PRICES: Field[] = [
  ["price", ["offers.price", "offers.lowPrice", "offers.priceSpecification.price"], "float"],
  ["currency", ["offers.priceCurrency", "offers.priceSpecification.priceCurrency"]],
  ["availability", ["offers.availability"]],
];

const RECORDS = {
  Product: {
    callback: "parse_product",
    fields: [
      ["title", ["name"]],
      ["content", ["description"]],
      ...PRICES,
      ["sku", ["sku", "mpn"]],
      ["gtin", ["gtin13", "gtin"]],
      ["brand", ["brand"]],
      ["rating", ["aggregateRating.ratingValue"], "float"],
      ["review_count", ["aggregateRating.reviewCount", "aggregateRating.ratingCount"], "int"],
      ["image", ["image"]],
    ],
  },
  JobPosting: {
    callback: "parse_job",
    fields: [
      ["title", ["title", "name"]],
      ["content", ["description"]],
      ["published_date", ["datePosted"]],
      ["valid_through", ["validThrough"], "date"],
      ["company", ["hiringOrganization"]],
      ["location", ["jobLocation.address.addressLocality", "jobLocation.address", "jobLocation"]],
      ["employment_type", ["employmentType"]],
      ["salary", ["baseSalary.value.value", "baseSalary.value.minValue", "baseSalary.value", "baseSalary"], "float"],
      ["salary_max", ["baseSalary.value.maxValue"], "float"],
      ["currency", ["baseSalary.currency", "salaryCurrency"]],
    ],
  },
  Event: {
    callback: "parse_event",
    fields: [
      ["title", ["name"]],
      ["content", ["description"]],
      ["start_date", ["startDate"], "date"],
      ["end_date", ["endDate"], "date"],
      ["location", ["location"]],
      ["city", ["location.address.addressLocality"]],
      ["organizer", ["organizer"]],
      ...PRICES,
    ],
  },
} satisfies Record<string, { callback: string; fields: Field[] }>;

export type RecordType = keyof typeof RECORDS;

/** A page with several is a listing, unless one is the page's own and the others are suggestions beside it. */
export function recordTypeOf(page: Page): RecordType | undefined {
  const headline = page.blocks.find((block) => block.kind === "heading" && block.level === 1)?.text;
  return (Object.keys(RECORDS) as RecordType[]).find((type) => {
    const names = ["name", "title"].flatMap((property) => recordValues(page, `${type}.${property}`));
    const count = recordsOf(page, type).length;
    return (
      names.length > 0 &&
      (names.includes(headline ?? "") ||
        (count === 1 && recordsOf(page, "(?:Article|BlogPosting|ItemList)").length === 0))
    );
  });
}

export const callbackFor = (type: RecordType) => RECORDS[type].callback;

/** The other places where schema.org may have the value of this path. */
export function pathsLike(schema: string): string[] {
  return Object.entries(RECORDS)
    .flatMap(([type, { fields }]) => (fields as Field[]).map(([, paths]) => paths.map((path) => `${type}.${path}`)))
    .flatMap((paths) => (paths.includes(schema) ? paths.filter((path) => path !== schema) : []));
}

/** The directives for the fields that some of the pages have, each with the number that do. */
export function recordFields(
  type: RecordType,
  pages: readonly Page[],
): { name: string; directive: object; pages: number }[] {
  return (RECORDS[type].fields as Field[]).flatMap(([name, paths, kind]) => {
    const counted = paths.map((path) => ({
      schema: `${type}.${path}`,
      count: pages.filter((page) => recordValues(page, `${type}.${path}`).length > 0).length,
    }));
    const [best] = counted.sort((a, b) => b.count - a.count);
    const processors = kind && [kind === "date" ? { type: "parse_datetime" } : { type: "cast", to: kind }];
    return best?.count
      ? { name, directive: { schema: best.schema, ...(processors && { processors }) }, pages: best.count }
      : [];
  });
}
