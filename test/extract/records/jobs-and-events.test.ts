import { describe, expect, test } from "vitest";
import { recordOf } from "../../../src/extract/records/record.ts";
import { Page } from "../../../src/html/page.ts";
import { headlined, jsonLd } from "../../helpers/marked-up.ts";
import { prose } from "../../helpers/server.ts";

const recordIn = (headline, body) => recordOf(new Page(headlined(headline, body), "https://example.com/a/1"));
const STORY = prose("the harbour")
  .map((text) => `<p>${text}</p>`)
  .join("");

describe("a job", () => {
  const JOB = {
    "@type": "JobPosting",
    title: "Ferry engineer",
    description:
      "&lt;p&gt;Keep two boats running.&lt;/p&gt;&lt;ul&gt;&lt;li&gt;Diesel &amp;amp; electric&lt;/li&gt;&lt;/ul&gt;",
    hiringOrganization: { "@type": "Organization", name: "Harbour Lines" },
    jobLocation: [
      { address: { streetAddress: "1 Quay St", addressLocality: "Oban", addressCountry: { name: "GB" } } },
      { address: "Mull" },
    ],
    employmentType: ["FULL_TIME", "CONTRACTOR"],
    datePosted: "2026-03-01",
    validThrough: "2099-04-01T17:00:00+01:00",
    baseSalary: { currency: "gbp", value: { minValue: "38,000", maxValue: 44000, unitText: "year" } },
  };

  test("has schema.org's main properties, and where they were read", () => {
    const { provenance, ...fields } = recordIn("Ferry engineer (Oban)", jsonLd(JOB));
    expect(fields).toEqual({
      type: "job",
      title: "Ferry engineer",
      description: "Keep two boats running.\nDiesel & electric",
      hiring_organization: "Harbour Lines",
      job_location: "1 Quay St, Oban, GB; Mull",
      job_location_type: null,
      employment_type: "FULL_TIME, CONTRACTOR",
      date_posted: "2026-03-01",
      valid_through: "2099-04-01T17:00:00+01:00",
      base_salary: 38000,
      base_salary_max: 44000,
      salary_currency: "GBP",
      salary_unit: "YEAR",
    });
    expect(provenance).toMatchObject({ title: "json-ld", base_salary: "json-ld", job_location_type: null });
  });

  test.for([
    [21.5, 21.5],
    ["45.000", 45000],
    [{ currency: "EUR", value: "3200.50" }, 3200.5],
    [{ currency: "EUR", value: { value: 0 } }, null],
    ["Competitive", null],
  ])("with the salary %j pays %s", ([baseSalary, amount]) => {
    expect(recordIn("Ferry engineer", jsonLd({ ...JOB, baseSalary })).base_salary).toBe(amount);
  });

  test("is read from microdata", () => {
    const body = `<div itemscope itemtype="http://schema.org/JobPosting"><b itemprop="title">Ferry engineer</b>
      <p itemprop="hiringOrganization" itemscope><a itemprop="name" href="/us">Harbour Lines</a></p>
      <meta itemprop="datePosted" content="2026-03-01"></div>`;
    expect(recordIn("Ferry engineer", body)).toMatchObject({
      hiring_organization: "Harbour Lines",
      date_posted: "2026-03-01",
      provenance: { title: "microdata" },
    });
  });

  test("is read from an application's shell, whose title is the site's", () => {
    expect(recordOf(new Page(`<title>Careers</title>${jsonLd(JOB)}<div id="app"></div>`)).title).toBe("Ferry engineer");
  });

  test("is none on a listing, or beside a story", () => {
    const jobs = ["Oban", "Mull"].map((place) => ({ ...JOB, url: `/jobs/${place}` }));
    expect(recordIn("Ferry engineer jobs", jsonLd(jobs))).toBeNull();
    expect(recordIn("Open positions", jsonLd([JOB, { ...JOB, title: "Deckhand" }]))).toBeNull();
    expect(recordIn("The ferry returns", STORY + jsonLd(JOB))).toBeNull();
  });

  test("is none on a listing whose jobs share a title and have no address", () => {
    const jobs = ["Harbour Lines", "Island Boats"].map((hiringOrganization) => ({ ...JOB, hiringOrganization }));
    expect(recordIn("Ferry engineer jobs", jsonLd(jobs))).toBeNull();
  });
});

describe("an event", () => {
  const EVENT = {
    "@type": "MusicEvent",
    name: "Quay Jazz Night",
    startDate: "2099-06-05T19:30+02:00",
    endDate: "2099-06-06",
    location: [{ name: "Old Customs House", address: "2 Quay St, Oban" }, { url: "https://example.com/live" }],
    organizer: { "@id": "#club" },
    performer: [{ name: "Ines Marlow" }, "The Tides"],
    eventStatus: "https://schema.org/EventScheduled",
    offers: { price: "0", priceCurrency: "GBP", availability: "http://schema.org/InStock", url: "/tickets" },
  };

  test("has schema.org's main properties, with references followed", () => {
    const graph = { "@graph": [EVENT, { "@id": "#club", "@type": "Organization", name: "Quay Club" }] };
    const { provenance, ...fields } = recordIn("Quay Jazz Night tickets", jsonLd(graph));
    expect(fields).toEqual({
      type: "event",
      name: "Quay Jazz Night",
      description: null,
      start_date: "2099-06-05T19:30:00+02:00",
      end_date: "2099-06-06",
      location: "Old Customs House, 2 Quay St, Oban; https://example.com/live",
      organizer: "Quay Club",
      performer: "Ines Marlow, The Tides",
      event_status: "EventScheduled",
      event_attendance_mode: null,
      offers: [{ name: null, price: 0, currency: "GBP", availability: "InStock", url: "https://example.com/tickets" }],
    });
    expect(provenance).toMatchObject({ start_date: "json-ld", description: null });
  });

  test("is one when it is declared twice, or among others that the page recommends", () => {
    const events = [{ ...EVENT, name: "Regatta", startDate: "2099-07-01" }, EVENT, EVENT];
    expect(recordIn("Quay Jazz Night", jsonLd(events)).name).toBe("Quay Jazz Night");
  });

  test.for([
    ["a tour", "Quay Jazz Night", [EVENT, { ...EVENT, startDate: "2099-06-12" }]],
    ["a list", "Quay Jazz Night", { "@type": "ItemList", itemListElement: [EVENT] }],
    ["a story about it", "Why Quay Jazz Night may be the last of its kind", [{ "@type": "BlogPosting" }, EVENT]],
    ["a shop's sale", "Quay Jazz Night", { ...EVENT, "@type": "SaleEvent" }],
  ])("is none on %s", ([, headline, data]) => {
    expect(recordIn(headline, STORY + jsonLd(data))).toBeNull();
  });
});
