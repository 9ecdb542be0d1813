// The event that a page announces, from its schema.org Event.
import type { EventFields, EventOffer, EventRecord } from "../../core/records.ts";
import type { Page } from "../../html/page.ts";
import { type Thing, textAt, thingsAt } from "../metadata/markup/thing.ts";
import { thingsOf } from "../metadata/markup/things.ts";
import { amountAt, currencyAt, dateAt, descriptionOf, namesAt, placesAt, provenanceOf } from "./declared-values.ts";
import { subjectAmong } from "./subject.ts";

/** A shop's sale, a parcel's delivery and a programme's broadcast are events only to schema.org. */
const EVENT = /^(?!Sale|Delivery|Publication|Broadcast|OnDemand)\w*Event$|^(?:Festival|Hackathon|EventSeries)$/;

function offersOf(page: Page, event: Thing): EventOffer[] | null {
  const offers = thingsAt(event, "offers")
    .map((offer) => ({
      name: textAt(offer, "name") ?? null,
      price: amountAt(offer, "price") ?? amountAt(offer, "lowPrice"),
      currency: currencyAt(offer, "priceCurrency"),
      availability: textAt(offer, "availability") ?? null,
      url: page.resolve(textAt(offer, "url")) ?? null,
    }))
    .filter((offer) => Object.values(offer).some((value) => value !== null));
  return offers.length > 0 ? offers : null;
}

export function eventOf(page: Page): EventRecord | undefined {
  const event = subjectAmong(page, thingsOf(page, EVENT), [(thing) => dateAt(page, thing, "startDate")?.split("T")[0]]);
  if (!event) return undefined;
  const fields: EventFields = {
    name: textAt(event, "name") ?? null,
    description: descriptionOf(event),
    start_date: dateAt(page, event, "startDate"),
    end_date: dateAt(page, event, "endDate"),
    location: placesAt(event, "location"),
    organizer: namesAt(event, "organizer"),
    performer: namesAt(event, "performer") ?? namesAt(event, "performers"),
    event_status: textAt(event, "eventStatus") ?? null,
    event_attendance_mode: textAt(event, "eventAttendanceMode") ?? null,
    offers: offersOf(page, event),
  };
  return { type: "event", ...fields, provenance: provenanceOf(fields, event.origin) };
}
