import { getRouteApi, Link } from "@tanstack/react-router";
import { useState } from "react";
import { useList, useRead } from "../api/hooks.ts";
import type { Spider, Version, VersionSummary } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { classes } from "../design/classes.ts";
import { CodeBlock } from "../design/code.tsx";
import { LineDiff } from "../design/diff.tsx";
import { Choice } from "../design/fields.tsx";
import { DocumentTitle, Row, Section, Stack } from "../design/layout.tsx";
import { Loaded, ShowMore } from "../design/states.tsx";
import { Time } from "../design/time.tsx";
import { oneOf } from "../shell/address.ts";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";
import { formatMoment } from "../text/format.ts";
import { RollBack, type RolledBack } from "./roll-back.tsx";
import { SavedNotice } from "./saved-notice.tsx";
import styles from "./versions-tab.module.css";

const route = getRouteApi("/spiders/$spider/versions");

/** The server has no accounts, and knows only whose rights a version has. */
const WHOSE = { operator: "The operator's, set up on the server", caller: "Saved from this page or the API" };

function summaryOf({ version, changes, saved_by }: VersionSummary, previous: VersionSummary | undefined): string {
  if (version === 1) return "The first version";
  if (changes.length > 0) return changes.map(({ key }) => key.replace(/^settings\./, "")).join(", ");
  if (previous && previous.saved_by !== saved_by) return "Its rights";
  return saved_by === "operator" ? "Comments, layout or hidden values" : "Comments or layout";
}

function VersionList({ chosen }: { chosen: number }) {
  const key = useSpiderKey();
  const list = useList("GET /spiders/{spider}/versions", key);
  return (
    <Stack gap={2}>
      <Loaded query={list}>
        {(versions) => (
          <ol className={styles.list} aria-label="Versions">
            {versions.map((one, index) => (
              <li key={one.version}>
                <Link
                  to="/spiders/$spider/versions"
                  params={{ spider: key.spider }}
                  search={(search) => ({ ...search, version: `${one.version}` })}
                  resetScroll={false}
                  className={classes(styles.version, one.version === chosen && styles.chosen)}
                >
                  <Row>
                    <strong>Version {one.version}</strong>
                    {one.current && <Badge tone="good">Current</Badge>}
                    <small className={styles.when}>
                      <Time at={one.created_at} />
                    </small>
                  </Row>
                  <small>{summaryOf(one, versions[index + 1])}</small>
                  <small>{WHOSE[one.saved_by]}</small>
                </Link>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Stack>
  );
}

const useVersion = (version: number) =>
  useRead("GET /spiders/{spider}/versions/{version}", { ...useSpiderKey(), version });

function Difference({ before, after }: Record<"before" | "after", Pick<Version, "version" | "text">>) {
  if (before.text === after.text) return <p>Its text is the same as that of version {before.version}.</p>;
  return (
    <>
      <small>
        From version {before.version} to version {after.version}
      </small>
      <LineDiff before={before.text} after={after.text} />
    </>
  );
}

function AgainstPrevious({ version }: { version: Version }) {
  const previous = useVersion(version.version - 1);
  return <Loaded query={previous}>{(before) => <Difference before={before} after={version} />}</Loaded>;
}

function Comparison({ version, current }: { version: Version; current: Spider }) {
  const navigate = route.useNavigate();
  const options = [
    ...(version.version > 1 ? [{ value: "previous", label: "What it changed" }] : []),
    ...(version.version === current.version ? [] : [{ value: "current", label: "Against current" }]),
    { value: "nothing", label: "Whole text" },
  ];
  const usual = version.version > 1 ? "previous" : "nothing";
  const choices = options.map(({ value }) => value);
  const against = oneOf(choices, route.useSearch().against) ?? usual;
  const choose = (value: string) =>
    navigate({ search: (search) => ({ ...search, against: value }), replace: true, resetScroll: false });
  return (
    <>
      {options.length > 1 && <Choice label="Show" value={against} options={options} onChange={choose} />}
      {against === "previous" && <AgainstPrevious version={version} />}
      {against === "current" && <Difference before={current} after={version} />}
      {against === "nothing" && <CodeBlock>{version.text}</CodeBlock>}
    </>
  );
}

function Versions({ current }: { current: Spider }) {
  const navigate = route.useNavigate();
  const asked = Number(route.useSearch().version);
  const chosen = Number.isInteger(asked) && asked > 0 ? asked : current.version;
  const query = useVersion(chosen);
  const [rolledBack, setRolledBack] = useState<{ version: number; changesDefinition: boolean }>();
  function showNewest(result: RolledBack): void {
    // A spider that has lost the operator's rights may read pages differently with the same definition.
    const changesDefinition = result.changes.length > 0 || current.saved_by === "operator";
    setRolledBack({ version: result.version, changesDefinition });
    navigate({ search: (search) => ({ ...search, version: `${result.version}`, against: undefined }) });
  }
  return (
    <Stack>
      {rolledBack && <SavedNotice {...rolledBack} />}
      <div className={styles.columns}>
        <VersionList chosen={chosen} />
        <Stack>
          <Loaded query={query}>
            {(version) => (
              <Section
                title={`Version ${version.version}`}
                about={`${WHOSE[version.saved_by]} · ${formatMoment(version.created_at)}`}
                actions={
                  version.version < current.version && (
                    <RollBack key={version.version} to={version} current={current} onDone={showNewest} />
                  )
                }
              >
                <Comparison version={version} current={current} />
              </Section>
            )}
          </Loaded>
        </Stack>
      </div>
    </Stack>
  );
}

export function VersionsTab() {
  const { spider } = useSpiderKey();
  return (
    <>
      <DocumentTitle>{`Versions · ${spider}`}</DocumentTitle>
      <Loaded query={useSpider()}>{(current) => <Versions key={current.name} current={current} />}</Loaded>
    </>
  );
}
