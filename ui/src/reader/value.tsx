// Any value of a field, as a person would read it.
import { Fact, Facts } from "../design/facts.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { type Fields, isBlank, isObject, valueAsText } from "./fields.ts";
import styles from "./value.module.css";

const WEB_ADDRESS = /^https?:\/\/\S+$/i;
/** More than two lines of any cell can show. */
const BRIEF_CHARS = 400;
const MAX_TAG_CHARS = 24;

const isAddress = (value: unknown): value is string => typeof value === "string" && WEB_ADDRESS.test(value);
const isTag = (value: unknown) => typeof value !== "object" && !isAddress(value) && `${value}`.length <= MAX_TAG_CHARS;

function Blank() {
  return (
    <span className={styles.blank} role="img" aria-label="empty">
      –
    </span>
  );
}

function Brief({ value }: { value: unknown }) {
  if (isAddress(value)) return <OutsideLink url={value} className={styles.address} />;
  const text = valueAsText(value);
  const shown = text.length > BRIEF_CHARS ? `${text.slice(0, BRIEF_CHARS)}…` : text;
  return (
    <span className={styles.brief} dir="auto" title={shown.length > MAX_TAG_CHARS ? shown : undefined}>
      {shown}
    </span>
  );
}

/** `isBrief` cuts it to two lines, for a table's cell. */
export function Value({ value, isBrief }: { value: unknown; isBrief?: boolean }) {
  if (isBlank(value)) return <Blank />;
  if (isBrief) return <Brief value={value} />;
  if (isAddress(value)) return <OutsideLink url={value} className={styles.whole} />;
  if (isObject(value)) return <FieldList fields={value} />;
  if (!Array.isArray(value)) return <bdi className={styles.whole}>{valueAsText(value)}</bdi>;
  return (
    <ul className={value.every(isTag) ? styles.tags : styles.list}>
      {value.map((one, index) => (
        <li key={index}>
          <Value value={one} />
        </li>
      ))}
    </ul>
  );
}

/** Each name with its whole value. */
export function FieldList({ fields, nameOf }: { fields: Fields; nameOf?(name: string): string }) {
  return (
    <Facts>
      {Object.entries(fields).map(([name, value]) => (
        <Fact key={name} name={<bdi>{nameOf?.(name) ?? name}</bdi>}>
          <Value value={value} />
        </Fact>
      ))}
    </Facts>
  );
}
