// How an item was read, and the rest of what its page declares.
import type { Item } from "../../api/routes.d.ts";
import { Fact, Facts } from "../../design/facts.tsx";
import { Section } from "../../design/layout.tsx";
import { OutsideLink } from "../../design/outside-link.tsx";
import { counted, formatMoment, wordsOf } from "../../text/format.ts";
import { type Fields, hasOwnFields, isObject, recordOf, withoutBlanks } from "../fields.ts";
import { FieldList } from "../value.tsx";

const SOURCES = new Map([
  ["custom", "The spider's own selectors"],
  ["record", "None: the page has a record, and too little text for an article"],
]);
const ORIGINS = new Map<unknown, string>([
  ["json-ld", "the page's JSON-LD"],
  ["microdata", "the page's microdata"],
  ["rdfa", "the page's RDFa"],
  ["meta", "a meta tag"],
  ["title", "the page's title tag"],
  ["page", "the visible text"],
  ["script", "a script's data"],
  ["url", "the address"],
  ["selector", "the spider's selector"],
  ["model", "a language model"],
  ["feed", "the feed"],
  ["plugin", "a plugin"],
]);

function lossInWords({ text, code_blocks, tables }: Fields): string {
  const share = Number(text);
  const parts = [
    share > 0 && `${share < 0.01 ? "Under 1" : Math.round(share * 100)}% of the page's text`,
    Number(code_blocks) > 0 && counted(Number(code_blocks), "code block"),
    Number(tables) > 0 && counted(Number(tables), "table"),
  ].filter(Boolean);
  return parts.length > 0 ? `${parts.join(", ")}, apart from navigation` : "Nothing but navigation";
}

export function ItemDetails({ item }: { item: Item }) {
  const { source = "", scraped_at, extracted_at, metadata = {} } = item;
  // The warnings tell of `record_error`, and the first tab shows a record and a callback's fields.
  const { left_out, provenance, record, record_error, ...others } = hasOwnFields(item) ? ({} as Fields) : metadata;
  const declared = withoutBlanks(recordOf(item) ? others : { ...others, record });
  const origins = Object.entries(isObject(provenance) ? withoutBlanks(provenance) : {});
  return (
    <>
      <Section title="How it was read">
        <Facts>
          <Fact name="Address">
            <OutsideLink url={item.url}>{item.url}</OutsideLink>
          </Fact>
          <Fact name="Extractor">{SOURCES.get(source) ?? source}</Fact>
          {hasOwnFields(item) && <Fact name="Callback">{`${metadata._callback}`}</Fact>}
          {isObject(left_out) && <Fact name="Left out">{lossInWords(left_out)}</Fact>}
          {origins.map(([name, origin]) => (
            <Fact key={name} name={wordsOf(name)}>
              From {ORIGINS.get(origin) ?? `${origin}`}
            </Fact>
          ))}
          {scraped_at && <Fact name="First stored">{formatMoment(scraped_at)}</Fact>}
          {extracted_at && <Fact name="Last extracted">{formatMoment(extracted_at)}</Fact>}
          <Fact name="Id">{item.id}</Fact>
        </Facts>
      </Section>
      {Object.keys(declared).length > 0 && (
        <Section title="Other fields">
          <FieldList fields={declared} nameOf={wordsOf} />
        </Section>
      )}
    </>
  );
}
