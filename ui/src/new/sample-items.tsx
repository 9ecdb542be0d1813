import { getRouteApi } from "@tanstack/react-router";
import type { NewJobResult } from "../api/routes.d.ts";
import { MarkedPage } from "../copy/marked-page.tsx";
import { Choice } from "../design/fields.tsx";
import { Section } from "../design/layout.tsx";
import { ArticleText } from "../reader/article-text.tsx";
import { fieldsOf, hasOwnFields } from "../reader/fields.ts";
import { FieldList } from "../reader/value.tsx";
import { oneOf } from "../shell/address.ts";
import { formatDay } from "../text/format.ts";
import styles from "./new.module.css";

const route = getRouteApi("/new");

type Item = NewJobResult["preview"][number];

/** A missing author or date is shown too, since that is what the user is here to notice. */
function shownFields(item: Item, ownNames: string[]) {
  const { url, author, published_date, metadata } = item;
  const { title: _title, content: _content, author: _author, published_date: _date, ...others } = fieldsOf(item);
  const date = published_date && formatDay(published_date);
  const own = ownNames.filter((name) => name in metadata).map((name) => [name, metadata[name]]);
  const isBylineExpected = !hasOwnFields(item) || author || date;
  return { address: url, ...(isBylineExpected && { author, date }), ...others, ...Object.fromEntries(own) };
}

function SampleItem({ item, ownNames }: { item: Item; ownNames: string[] }) {
  const { url, title, content, metadata } = item;
  const markdown = typeof metadata.markdown === "string" ? metadata.markdown : null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a part that scrolls must be reachable from the keyboard.
    <article className={styles.item} aria-label="The item" tabIndex={0}>
      <h3 dir="auto">{title ?? "No title"}</h3>
      <FieldList fields={shownFields(item, ownNames)} />
      {content && (
        <ArticleText markdown={markdown} plainText={content} baseUrl={url} lang={metadata.language} isCompact />
      )}
    </article>
  );
}

/** One of the sample's items beside its page. */
export function SampleItems({ proposal: { preview, fields, name, text } }: { proposal: NewJobResult }) {
  const navigate = route.useNavigate();
  const numbers = preview.map((_item, index) => `${index + 1}`);
  const number = oneOf(numbers, route.useSearch().sample) ?? "1";
  const item = preview[Number(number) - 1];
  if (!item) return null;
  const chooser = numbers.length > 1 && (
    <Choice
      label="Sample item"
      value={number}
      options={numbers.map((value) => ({ value, label: `Item ${value}` }))}
      onChange={(sample) =>
        navigate({ search: (search) => ({ ...search, sample }), replace: true, resetScroll: false })
      }
    />
  );
  return (
    <Section title="What it collects" about="An item as it would be stored, beside its page." actions={chooser}>
      <div key={item.url} className={styles.beside}>
        <SampleItem item={item} ownNames={fields} />
        <div className={styles.copy}>
          <MarkedPage spider={name} url={item.url} text={text} fresh />
        </div>
      </div>
    </Section>
  );
}
