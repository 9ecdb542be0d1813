// The job that a page offers, from its schema.org JobPosting.
import type { JobFields, JobRecord } from "../../core/records.ts";
import type { Page } from "../../html/page.ts";
import { type Thing, textAt, thingsAt } from "../metadata/markup/thing.ts";
import { thingsOf } from "../metadata/markup/things.ts";
import { amountAt, currencyAt, dateAt, descriptionOf, namesAt, placesAt, provenanceOf } from "./declared-values.ts";
import { subjectAmong } from "./subject.ts";

type Salary = Pick<JobFields, "base_salary" | "base_salary_max" | "salary_currency" | "salary_unit">;

/** A salary is a number, an amount of money, or an amount whose value is a quantity. Sites write 0 for "not stated". */
function salaryOf(job: Thing): Salary {
  const [money = job] = thingsAt(job, "baseSalary");
  const [quantity = money] = thingsAt(money, "value");
  const least = amountAt(quantity, "minValue") || amountAt(quantity, quantity === job ? "baseSalary" : "value") || null;
  const most = amountAt(quantity, "maxValue") || null;
  if (least === null && most === null)
    return { base_salary: null, base_salary_max: null, salary_currency: null, salary_unit: null };
  return {
    base_salary: least,
    base_salary_max: most === least ? null : most,
    salary_currency: currencyAt(money, "currency", "priceCurrency") ?? currencyAt(job, "salaryCurrency"),
    salary_unit: (textAt(quantity, "unitText") ?? textAt(money, "unitText"))?.toUpperCase() ?? null,
  };
}

export function jobOf(page: Page): JobRecord | undefined {
  const job = subjectAmong(page, thingsOf(page, /^JobPosting$/i), [
    (thing) => page.resolve(textAt(thing, "url")),
    (thing) => textAt(thing, "hiringOrganization"),
  ]);
  if (!job) return undefined;
  const fields: JobFields = {
    title: textAt(job, "title", "name") ?? null,
    description: descriptionOf(job),
    hiring_organization: namesAt(job, "hiringOrganization"),
    job_location: placesAt(job, "jobLocation"),
    job_location_type: textAt(job, "jobLocationType") ?? null,
    employment_type: namesAt(job, "employmentType"),
    date_posted: dateAt(page, job, "datePosted"),
    valid_through: dateAt(page, job, "validThrough"),
    ...salaryOf(job),
  };
  return { type: "job", ...fields, provenance: provenanceOf(fields, job.origin) };
}
