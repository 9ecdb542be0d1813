// One broken selector: what is wrong, its replacement, and the values before and after.
import { ArrowRight, Crosshair } from "lucide-react";
import type { RepairJobResult } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { ButtonLink } from "../design/button.tsx";
import { Card, Row } from "../design/layout.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { isObject, valueAsText } from "../reader/fields.ts";
import { useSpiderKey } from "../spider/use-spider.ts";
import { nameOfField } from "./check.ts";
import styles from "./health.module.css";

type Field = RepairJobResult["fields"][number];

/** The selectors that fill no field, or not by themselves. */
const PARTS: [RegExp, string][] = [
  [/REMOVE_SELECTORS$/i, "removed parts"],
  [/WAIT_SELECTOR$/i, "what the browser waits for"],
  [/^callbacks\.[^.]+\.rows\.key$/, "the rows' key"],
  [/^callbacks\.[^.]+\.rows\b/, "rows"],
  [/^callbacks\.[^.]+\.next$/, "next page"],
];

export function titleOf({ key, field }: Field): string {
  const part = PARTS.find(([pattern]) => pattern.test(key));
  if (part || field === null) return part?.[1] ?? key;
  // A field of a nested list is named with its list.
  const [, , ...inner] = key.split(".extract.");
  return [nameOfField(field), ...inner].join(" › ");
}

/** What the picker is to start with. */
function targetOf({ key, field }: Field): string | undefined {
  if (field !== null) return `field:${field}`;
  return /^callbacks\.[^.]+\.rows\b/.test(key) ? "rows" : undefined;
}

function asWritten(value: unknown): string {
  if (value === null) return "none";
  return typeof value === "string" ? value : JSON.stringify(value);
}

const selectorIn = (written: unknown) =>
  isObject(written) ? (written.css ?? written.xpath ?? written.selector ?? written.json_path ?? written) : written;

function Changes({ field: { key, changes, selector } }: { field: Field }) {
  if (changes.length === 0) return <code className={styles.selector}>{asWritten(selectorIn(selector))}</code>;
  return changes.map((change) => {
    const place = change.key.startsWith(key) ? change.key.slice(key.length + 1) : change.key;
    return (
      <p key={change.key} className={styles.change}>
        {place && <small>{place}</small>}
        <del>{asWritten(change.before)}</del>
        <ArrowRight role="img" aria-label="becomes" />
        <ins>{asWritten(change.after)}</ins>
      </p>
    );
  });
}

function SampleValue({ name, value, note }: { name: string; value: unknown; note?: string | false }) {
  const text = valueAsText(value);
  return (
    <td data-name={name}>
      <div>
        {text ? <bdi>{text}</bdi> : <em className={styles.nothing}>nothing</em>}
        {note && <small className={styles.note}>{note}</small>}
      </div>
    </td>
  );
}

function Samples({ field, isOfRows }: { field: Field; isOfRows: boolean }) {
  const isRepaired = field.state === "repaired";
  return (
    <table className={styles.samples}>
      <thead>
        <tr>
          <th>{isOfRows ? "Row" : "Page"}</th>
          <th>Stored</th>
          <th>Before</th>
          <th>After</th>
        </tr>
      </thead>
      <tbody>
        {field.samples.map(({ url, stored, before, after, by_fallback }, index) => (
          <tr key={index}>
            <th scope="row">
              <OutsideLink url={url}>
                <bdi title={url}>{url.replace(/^https?:\/\/[^/]+/, "")}</bdi>
              </OutsideLink>
            </th>
            <SampleValue name="Stored" value={stored} />
            <SampleValue name="Before" value={before} note={by_fallback && "Guessed, without the selector"} />
            <SampleValue
              name="After"
              value={after}
              note={isRepaired && valueAsText(after) !== valueAsText(stored) && "Not as stored"}
            />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function describeEvidence({ key, evidence }: Field, isOfRows: boolean): string {
  if (!evidence) return "";
  const { learned_from, agreed, checked_on } = evidence;
  const unit = isOfRows && !key.endsWith(".next") ? "rows" : "pages";
  const which = learned_from > 0 ? `${unit} that it was not learned from` : unit;
  return `The change is right on ${agreed} of ${checked_on} ${which}.`;
}

export function FieldRepair({ field, isOfRows }: { field: Field; isOfRows: boolean }) {
  const { spider } = useSpiderKey();
  const isRepaired = field.state === "repaired";
  const title = titleOf(field);
  // A row's address is that of what it links to, and not the listing's.
  const url = isOfRows ? undefined : field.samples[0]?.url;
  // The kept page may still have the old design.
  const inPicker = { url, target: targetOf(field), fresh: "1" };
  return (
    <Card className={styles.field} role="group" aria-label={title}>
      <Row>
        <h3>
          <bdi>{title}</bdi>
        </h3>
        <Badge tone={isRepaired ? "good" : "bad"}>{isRepaired ? "Repair found" : "Could not be repaired"}</Badge>
        {!isRepaired && (
          <ButtonLink
            className={styles.pick}
            icon={Crosshair}
            to="/spiders/$spider/pick"
            params={{ spider }}
            search={inPicker}
          >
            Pick it on the page
          </ButtonLink>
        )}
      </Row>
      <Changes field={field} />
      <small>
        {isRepaired ? "Without the change it" : "It"} {field.fault}. {describeEvidence(field, isOfRows)}
      </small>
      {field.samples.length > 0 && <Samples field={field} isOfRows={isOfRows} />}
    </Card>
  );
}
