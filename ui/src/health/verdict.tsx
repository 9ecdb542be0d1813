// What a check concluded, what it found, and where that is mended.
import type { ReactNode } from "react";
import { ButtonLink } from "../design/button.tsx";
import { Fact, Facts } from "../design/facts.tsx";
import { Section } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Time } from "../design/time.tsx";
import type { Tone } from "../design/tone.ts";
import { useSpiderKey } from "../spider/use-spider.ts";
import { type Check, hasDrifted, nameOfField, type Report } from "./check.ts";
import styles from "./health.module.css";

type Finding = Report["findings"][number];

interface Conclusion {
  tone: Tone;
  title: string;
  /** Absent: the server's advice says it. */
  advice?: string;
  place?: keyof typeof PLACES;
}

const PLACES = {
  editor: { to: "/spiders/$spider/edit", label: "Open the editor" },
  picker: { to: "/spiders/$spider/pick", label: "Open the picker" },
  urls: { to: "/spiders/$spider/urls", label: "See the URLs" },
} as const;

const CONCLUSIONS: Record<Report["diagnosis"], Conclusion> = {
  healthy: { tone: "good", title: "The spider works" },
  redesign: { tone: "bad", title: "The site has changed", advice: "Its pages no longer give what they used to." },
  broken: { tone: "bad", title: "The spider does not work", advice: "Each URL's outcome tells why.", place: "urls" },
  quiet: { tone: "warning", title: "Nothing new for a long time", advice: "Check now to look at the site itself." },
  incomplete: {
    tone: "warning",
    title: "Some pages are missing",
    advice: "Each URL's outcome tells why.",
    place: "urls",
  },
  outage: { tone: "warning", title: "The site does not answer" },
  block: { tone: "bad", title: "The site refuses the crawler" },
};
const SOUND_RECORDS: Conclusion = {
  tone: "good",
  title: "The stored records show no fault",
  advice: "Check now to look at the site itself.",
};
const NEW_LINKS: Conclusion = {
  tone: "bad",
  title: "The site's links have changed",
  advice: "The stored pages still read well, but the rules no longer lead to new ones.",
  place: "editor",
};
const LOST_TEXT: Conclusion = {
  tone: "warning",
  title: "Articles lack much of their text",
  advice: "Point at the whole text on one of the pages below.",
  place: "picker",
};

const TOPICS: Record<Finding["check"], string> = {
  schema_coverage: "the project's fields",
  crawling: "finding pages",
  extraction: "reading pages",
  drift: "pages",
  access: "access",
  quiet: "new items",
  coverage: "listed pages",
  loss: "lost text",
};
/** What a finding can be about, other than a field. */
const PARTS = new Map([
  ["source", "extractor"],
  ["yield", "pages"],
  ["rows", "rows"],
  ["key", "the rows' key"],
  ["next", "next page"],
]);

const topicOf = ({ check, field }: Finding) => (field ? (PARTS.get(field) ?? nameOfField(field)) : TOPICS[check]);

function conclusionOf({ report, offline }: Check): Conclusion {
  if (report.diagnosis === "healthy" && offline) return SOUND_RECORDS;
  if (report.diagnosis === "redesign" && !hasDrifted(report)) return NEW_LINKS;
  const losesText = report.diagnosis === "incomplete" && report.findings.some(({ check }) => check === "loss");
  return losesText ? LOST_TEXT : CONCLUSIONS[report.diagnosis];
}

export function Verdict({ check, checkButton }: { check: Check; checkButton: ReactNode }) {
  const { spider } = useSpiderKey();
  const { report, checked_at, outdated, offline } = check;
  const { tone, title, advice = report.advice, place } = conclusionOf(check);
  const link = place && !outdated && (
    <ButtonLink to={PLACES[place].to} params={{ spider }}>
      {PLACES[place].label}
    </ButtonLink>
  );
  const about = (
    <>
      Made <Time at={checked_at} />
      {offline && ", from the stored records alone"}.
    </>
  );
  return (
    <Section title="Latest check" about={about} actions={checkButton}>
      <Notice tone={outdated ? "neutral" : tone} title={title} actions={link}>
        {outdated ? "That was before the spider was last changed. Check now to see how it does today." : advice}
      </Notice>
      {report.findings.length > 0 && (
        <section className={styles.findings} aria-label="Findings">
          <Facts>
            {report.findings.map((finding) => (
              <Fact key={finding.message} name={<bdi>{topicOf(finding)}</bdi>}>
                {finding.message}
              </Fact>
            ))}
          </Facts>
        </section>
      )}
    </Section>
  );
}
