// What a search has found, with the one button that saves it, and what to do afterwards.
import { Link, useNavigate } from "@tanstack/react-router";
import { hasCode } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import type { RepairJobResult } from "../api/routes.d.ts";
import { Button, ButtonLink } from "../design/button.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure, Loaded } from "../design/states.tsx";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";
import { counted, formatNumber } from "../text/format.ts";
import { FieldRepair, titleOf } from "./field-repair.tsx";
import { standingOf } from "./standing.ts";

interface FoundProps {
  id: string;
  repair: RepairJobResult;
  onApplied(): void;
}

const inState = ({ fields }: RepairJobResult, wanted: string) => fields.filter(({ state }) => state === wanted);
const listed = (fields: RepairJobResult["fields"]) => new Intl.ListFormat("en-GB").format(fields.map(titleOf));

function StillBroken({ repair }: { repair: RepairJobResult }) {
  const broken = inState(repair, "unverified");
  return broken.length > 0 && <strong> Not repaired: {listed(broken)}.</strong>;
}

function Applied({ repair }: { repair: RepairJobResult }) {
  const key = useSpiderKey();
  const params = { spider: key.spider };
  const navigate = useNavigate();
  const crawl = useChange("POST /spiders/{spider}/crawls");
  const startCrawl = () => crawl.mutate(key, { onSuccess: () => navigate({ to: "/spiders/$spider", params }) });
  const mendsItems = repair.mends_kept_pages;
  const actions = (
    <>
      {mendsItems && (
        <ButtonLink variant="primary" to="/spiders/$spider/reextract" params={params}>
          Mend stored items
        </ButtonLink>
      )}
      <Button variant={mendsItems ? "plain" : "primary"} isBusy={crawl.isPending} onClick={startCrawl}>
        Crawl now
      </Button>
    </>
  );
  const isWhole = inState(repair, "unverified").length === 0;
  return (
    <>
      <Notice tone={isWhole ? "good" : "warning"} title="The repair is applied" actions={actions}>
        {mendsItems
          ? "Some items were stored after the site had changed, and their kept pages can be read again."
          : "The next crawl uses the new selectors."}{" "}
        You can undo this under{" "}
        <Link to="/spiders/$spider/versions" params={params}>
          Versions
        </Link>
        .<StillBroken repair={repair} />
      </Notice>
      <Failure error={crawl.error} />
    </>
  );
}

function NothingToApply({ repair }: { repair: RepairJobResult }) {
  const broken = inState(repair, "unverified");
  if (broken.length > 0)
    return (
      <Notice tone="warning" title="Nothing could be repaired">
        No new selector could be verified for {listed(broken)}. The spider stays as it is.
      </Notice>
    );
  return (
    <Notice title={repair.fields.length > 0 ? "Every selector still works" : "This spider has no selectors to repair"}>
      A repair changes only selectors, so the fault lies elsewhere. The findings above say where.
    </Notice>
  );
}

function Offer({ id, repair, onApplied }: FoundProps) {
  const spider = useSpider();
  const apply = useChange("POST /jobs/{id}/apply");
  const mended = inState(repair, "repaired");
  const brokenCount = mended.length + inState(repair, "unverified").length;
  // The mutation's own callback would be dropped if the offer gave way to its outcome first.
  const applyNow = () => apply.mutateAsync({ id }).then(onApplied, () => undefined);
  return (
    <Loaded query={spider}>
      {(current) => {
        const standing = standingOf(repair, current);
        if (standing === "applied" || (apply.isSuccess && standing === "open")) return <Applied repair={repair} />;
        if (standing === "outdated" || hasCode(apply.error, "conflict"))
          return (
            <Notice tone="warning" title="The spider has changed since this search">
              These changes no longer fit it, and are not applied. Search again.
            </Notice>
          );
        if (mended.length === 0) return <NothingToApply repair={repair} />;
        const share =
          mended.length < brokenCount
            ? `${mended.length} of ${brokenCount} selectors`
            : counted(brokenCount, "selector");
        const button = (
          <Button variant="primary" isBusy={apply.isPending} onClick={applyNow}>
            Apply the repair
          </Button>
        );
        return (
          <>
            <Notice tone="info" title={`${share} can be repaired`} actions={button}>
              Applying saves just the changes below, as a new version.
              <StillBroken repair={repair} />
            </Notice>
            <Failure error={apply.error} />
          </>
        );
      }}
    </Loaded>
  );
}

export function FoundRepair(props: FoundProps) {
  const { repair } = props;
  const shown = [...inState(repair, "unverified"), ...inState(repair, "repaired")];
  const working = inState(repair, "working");
  const isOfRows = (key: string) => repair.rows.some(({ callback }) => key.startsWith(`callbacks.${callback}.`));
  return (
    <>
      <Offer {...props} />
      {repair.rows.map(({ callback, pages, before, after, known }) => (
        <p key={callback}>
          {repair.rows.length > 1 && <code>{callback}: </code>}
          Rows on {counted(pages, "page")}: <strong>{formatNumber(before)}</strong> before, and{" "}
          <strong>{formatNumber(after)}</strong> after, of which {formatNumber(known)} are stored already.
        </p>
      ))}
      {shown.map((field, index) => (
        <FieldRepair key={index} field={field} isOfRows={isOfRows(field.key)} />
      ))}
      {working.length > 0 && <small>Still working: {listed(working)}.</small>}
    </>
  );
}
