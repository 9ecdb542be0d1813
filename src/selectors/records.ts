// The fields that a new spider takes from pages that are products, recipes, threads, jobs or events.
import type { Json } from "../core/article.ts";
import { JsonPath } from "../core/json-path.ts";
import { type PageRecord, RECORD_TYPES, type RecordType } from "../core/records.ts";
import { recordsOf, recordValues } from "../extract/metadata/markup/records.ts";
import type { Page } from "../html/page.ts";
import { countOf } from "./counting.ts";

interface RecordField {
  name: string;
  /** Its path in the page's record, if that has it. */
  record?: string;
  /** Where in schema.org's data its value may be, the best place first. */
  paths?: string[];
  /** What schema.org's text must be turned into. */
  type?: "float" | "int" | "date";
}

const PRICE_PATHS = ["offers.price", "offers.lowPrice", "offers.priceSpecification.price"];
const CURRENCY_PATHS = ["offers.priceCurrency", "offers.priceSpecification.priceCurrency"];
const SALARY_PATHS = ["baseSalary.value.value", "baseSalary.value.minValue", "baseSalary.value", "baseSalary"];

/** `offer` is where the record has them. */
const priceFields = (offer: string): RecordField[] => [
  { name: "price", record: `${offer}price`, paths: PRICE_PATHS, type: "float" },
  { name: "currency", record: `${offer}currency`, paths: CURRENCY_PATHS },
  { name: "availability", record: `${offer}availability`, paths: ["offers.availability"] },
];

const namedAsInRecord = (...names: string[]): RecordField[] => names.map((name) => ({ name, record: name }));

const FIELDS: Record<RecordType, RecordField[]> = {
  product: [
    { name: "title", record: "name", paths: ["name"] },
    { name: "content", paths: ["description"] },
    ...priceFields(""),
    ...namedAsInRecord("regular_price"),
    { name: "sku", record: "sku", paths: ["sku", "mpn"] },
    { name: "gtin", record: "gtin", paths: ["gtin13", "gtin"] },
    ...namedAsInRecord("mpn"),
    { name: "brand", record: "brand", paths: ["brand"] },
    { name: "rating", paths: ["aggregateRating.ratingValue"], type: "float" },
    { name: "review_count", paths: ["aggregateRating.reviewCount", "aggregateRating.ratingCount"], type: "int" },
    { name: "image", record: "images.0", paths: ["image"] },
  ],
  recipe: namedAsInRecord("ingredients", "instructions", "yields", "total_time", "prep_time", "cook_time"),
  thread: namedAsInRecord("posts"),
  job: [
    { name: "title", record: "title", paths: ["title", "name"] },
    { name: "content", record: "description", paths: ["description"] },
    { name: "published_date", record: "date_posted", paths: ["datePosted"] },
    { name: "valid_through", record: "valid_through", paths: ["validThrough"], type: "date" },
    { name: "company", record: "hiring_organization", paths: ["hiringOrganization"] },
    {
      name: "location",
      record: "job_location",
      paths: ["jobLocation.address.addressLocality", "jobLocation.address", "jobLocation"],
    },
    { name: "employment_type", record: "employment_type", paths: ["employmentType"] },
    { name: "salary", record: "base_salary", paths: SALARY_PATHS, type: "float" },
    { name: "salary_max", record: "base_salary_max", paths: ["baseSalary.value.maxValue"], type: "float" },
    { name: "currency", record: "salary_currency", paths: ["baseSalary.currency", "salaryCurrency"] },
    ...namedAsInRecord("salary_unit"),
  ],
  event: [
    { name: "title", record: "name", paths: ["name"] },
    { name: "content", record: "description", paths: ["description"] },
    { name: "start_date", record: "start_date", paths: ["startDate"], type: "date" },
    { name: "end_date", record: "end_date", paths: ["endDate"], type: "date" },
    { name: "location", record: "location", paths: ["location"] },
    { name: "city", paths: ["location.address.addressLocality"] },
    { name: "organizer", record: "organizer", paths: ["organizer"] },
    ...namedAsInRecord("performer", "event_status"),
    ...priceFields("offers.0."),
  ],
};

/** The records that can be items without an article, and schema.org's names for them. */
export const SCHEMA_TYPES: Partial<Record<RecordType, string>> = {
  product: "Product",
  job: "JobPosting",
  event: "Event",
};

/**
 * A page with several such records is a listing, unless one is named in its headline and the others are suggestions.
 */
function isAboutOne(page: Page, type: string): boolean {
  const names = ["name", "title"].flatMap((property) => recordValues(page, `${type}.${property}`));
  if (names.length === 0) return false;
  const headline = page.blocks.find((block) => block.kind === "heading" && block.level === 1)?.text;
  const isArticleOrList = recordsOf(page, "(?:Article|BlogPosting|ItemList)").length > 0;
  return names.includes(headline ?? "") || (recordsOf(page, type).length === 1 && !isArticleOrList);
}

/** The product, job or event that the page's schema.org data says it is about. */
export function declaredTypeOf(page: Page): RecordType | undefined {
  return RECORD_TYPES.find((type) => SCHEMA_TYPES[type] !== undefined && isAboutOne(page, SCHEMA_TYPES[type]));
}

export const callbackFor = (type: RecordType) => `parse_${type}`;

/** Such as `Product.offers.price`, which a `schema` directive takes. */
const schemaPathsOf = (type: RecordType, { paths = [] }: RecordField) =>
  paths.map((path) => `${SCHEMA_TYPES[type]}.${path}`);

/** The other places where schema.org may have the value of this path. */
export function pathsLike(schema: string): string[] {
  const pathsByField = RECORD_TYPES.flatMap((type) => FIELDS[type].map((field) => schemaPathsOf(type, field)));
  return pathsByField
    .filter((paths) => paths.includes(schema))
    .flatMap((paths) => paths.filter((path) => path !== schema));
}

export interface RecordedPage {
  page: Page;
  pageRecord: PageRecord | null;
}

/** What the directive `record: PATH` gives. */
export const recordValue = ({ pageRecord }: RecordedPage, path: string): Json => new JsonPath(path).valueIn(pageRecord);

/** Each field that such a record has, by the name that a new spider gives it. */
export const recordPathsOf = (type: RecordType) =>
  FIELDS[type].flatMap(({ name, record }) => (record === undefined ? [] : { name, path: record }));

function schemaDirective(schema: string, { type }: RecordField): object {
  if (type === undefined) return { schema };
  return { schema, processors: [type === "date" ? { type: "parse_datetime" } : { type: "cast", to: type }] };
}

/** The ways to read a field, with the number of pages on which each gives a value. The record's comes first. */
function waysToRead(type: RecordType, field: RecordField, pages: readonly RecordedPage[]) {
  const ofType = pages.filter(({ pageRecord }) => pageRecord?.type === type);
  const fromRecord = [field.record ?? []].flat().map((record) => ({
    directive: { record },
    count: countOf(ofType, (page) => recordValue(page, record) !== null),
  }));
  const fromSchema = schemaPathsOf(type, field).map((schema) => ({
    directive: schemaDirective(schema, field),
    count: countOf(pages, ({ page }) => recordValues(page, schema).length > 0),
  }));
  return [...fromRecord, ...fromSchema];
}

/** A directive for each field that some of the pages have. It reads the record, unless schema.org's data has more. */
export function recordFields(type: RecordType, pages: readonly RecordedPage[]): { name: string; directive: object }[] {
  return FIELDS[type].flatMap((field) => {
    const [best] = waysToRead(type, field, pages).sort((a, b) => b.count - a.count);
    return best?.count ? { name: field.name, directive: best.directive } : [];
  });
}
