import type { NewJobResult } from "../api/routes.d.ts";
import { Section } from "../design/layout.tsx";
import { OutsideLink } from "../design/outside-link.tsx";
import { counted, formatNumber, wordsOf } from "../text/format.ts";
import styles from "./new.module.css";

type Links = NonNullable<NewJobResult["links"]>;

const COLUMNS = [
  { outcome: "stored", title: "Stored", about: "Each is read for an item." },
  { outcome: "followed", title: "Followed", about: "Read only for their links." },
  { outcome: "skipped", title: "Skipped", about: "Never fetched." },
];

const totalOf = (links: Links) => links.reduce((sum, { count }) => sum + count, 0);
const afterHost = (url: string) => url.replace(/^https?:\/\/[^/]+/, "");

function KindOfLinks({ description, count, examples }: Links[number]) {
  return (
    <li>
      <p className={styles.tally}>
        {wordsOf(description)} <small>{formatNumber(count)}</small>
      </p>
      {examples.map((url) => (
        <OutsideLink key={url} url={url} className={styles.example}>
          <bdi title={url}>{afterHost(url)}</bdi>
        </OutsideLink>
      ))}
    </li>
  );
}

/** What the spider would store, follow and skip. */
export function LinkPlan({ links }: { links: Links }) {
  const met = counted(totalOf(links), "address", "addresses");
  return (
    <Section
      title="Where it goes"
      about={`Among the ${met} that the sample met on this site, judged by a few of each kind. A crawl may find more.`}
    >
      <div className={styles.plan}>
        {COLUMNS.map(({ outcome, title, about }) => {
          const own = links.filter((kind) => kind.outcome === outcome);
          return (
            <section key={outcome} aria-label={title}>
              <h3 className={styles.tally}>
                {title} <span>{formatNumber(totalOf(own))}</span>
              </h3>
              <small>{own.length > 0 ? about : "None."}</small>
              <ul>
                {own.map((kind) => (
                  <KindOfLinks key={kind.description} {...kind} />
                ))}
              </ul>
            </section>
          );
        })}
      </div>
    </Section>
  );
}
