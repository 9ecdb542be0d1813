// Typed fields for the pages that describe a product, a job or an event with schema.org.
import { recordsOf, recordValues } from "../extract/metadata/markup/records.ts";
import type { Page } from "../html/page.ts";
import { countOf } from "./counting.ts";

interface RecordField {
  name: string;
  /** Where in the record its value may be, the best place first. */
  paths: string[];
  /** Without one, it is text. */
  type?: "float" | "int" | "date";
}

const PRICES: RecordField[] = [
  { name: "price", paths: ["offers.price", "offers.lowPrice", "offers.priceSpecification.price"], type: "float" },
  { name: "currency", paths: ["offers.priceCurrency", "offers.priceSpecification.priceCurrency"] },
  { name: "availability", paths: ["offers.availability"] },
];

const RECORDS = {
  Product: {
    callback: "parse_product",
    fields: [
      { name: "title", paths: ["name"] },
      { name: "content", paths: ["description"] },
      ...PRICES,
      { name: "sku", paths: ["sku", "mpn"] },
      { name: "gtin", paths: ["gtin13", "gtin"] },
      { name: "brand", paths: ["brand"] },
      { name: "rating", paths: ["aggregateRating.ratingValue"], type: "float" },
      { name: "review_count", paths: ["aggregateRating.reviewCount", "aggregateRating.ratingCount"], type: "int" },
      { name: "image", paths: ["image"] },
    ],
  },
  JobPosting: {
    callback: "parse_job",
    fields: [
      { name: "title", paths: ["title", "name"] },
      { name: "content", paths: ["description"] },
      { name: "published_date", paths: ["datePosted"] },
      { name: "valid_through", paths: ["validThrough"], type: "date" },
      { name: "company", paths: ["hiringOrganization"] },
      { name: "location", paths: ["jobLocation.address.addressLocality", "jobLocation.address", "jobLocation"] },
      { name: "employment_type", paths: ["employmentType"] },
      {
        name: "salary",
        paths: ["baseSalary.value.value", "baseSalary.value.minValue", "baseSalary.value", "baseSalary"],
        type: "float",
      },
      { name: "salary_max", paths: ["baseSalary.value.maxValue"], type: "float" },
      { name: "currency", paths: ["baseSalary.currency", "salaryCurrency"] },
    ],
  },
  Event: {
    callback: "parse_event",
    fields: [
      { name: "title", paths: ["name"] },
      { name: "content", paths: ["description"] },
      { name: "start_date", paths: ["startDate"], type: "date" },
      { name: "end_date", paths: ["endDate"], type: "date" },
      { name: "location", paths: ["location"] },
      { name: "city", paths: ["location.address.addressLocality"] },
      { name: "organizer", paths: ["organizer"] },
      ...PRICES,
    ],
  },
} satisfies Record<string, { callback: string; fields: RecordField[] }>;

export type RecordType = keyof typeof RECORDS;

const RECORD_TYPES = Object.keys(RECORDS) as RecordType[];

const fieldsOf = (type: RecordType): RecordField[] => RECORDS[type].fields;

/**
 * A page with several such records is a listing, unless one is named in its headline and the others are suggestions.
 */
function isAboutOne(page: Page, type: RecordType): boolean {
  const names = ["name", "title"].flatMap((property) => recordValues(page, `${type}.${property}`));
  if (names.length === 0) return false;
  const headline = page.blocks.find((block) => block.kind === "heading" && block.level === 1)?.text;
  const isArticleOrList = recordsOf(page, "(?:Article|BlogPosting|ItemList)").length > 0;
  return names.includes(headline ?? "") || (recordsOf(page, type).length === 1 && !isArticleOrList);
}

export const recordTypeOf = (page: Page) => RECORD_TYPES.find((type) => isAboutOne(page, type));

export const callbackFor = (type: RecordType) => RECORDS[type].callback;

/** Such as `Product.offers.price`, which a `schema` directive takes. */
const schemaPathsOf = (type: RecordType, { paths }: RecordField) => paths.map((path) => `${type}.${path}`);

/** The other places where schema.org may have the value of this path. */
export function pathsLike(schema: string): string[] {
  const pathsByField = RECORD_TYPES.flatMap((type) => fieldsOf(type).map((field) => schemaPathsOf(type, field)));
  return pathsByField
    .filter((paths) => paths.includes(schema))
    .flatMap((paths) => paths.filter((path) => path !== schema));
}

function directiveFor(schema: string, { type }: RecordField): object {
  if (type === undefined) return { schema };
  return { schema, processors: [type === "date" ? { type: "parse_datetime" } : { type: "cast", to: type }] };
}

/** A directive for each field that some of the pages have. It reads the path that most of them use. */
export function recordFields(type: RecordType, pages: readonly Page[]): { name: string; directive: object }[] {
  const pagesWith = (schema: string) => countOf(pages, (page) => recordValues(page, schema).length > 0);
  return fieldsOf(type).flatMap((field) => {
    const counted = schemaPathsOf(type, field).map((schema) => ({ schema, count: pagesWith(schema) }));
    const [best] = counted.sort((a, b) => b.count - a.count);
    return best?.count ? { name: field.name, directive: directiveFor(best.schema, field) } : [];
  });
}
