import { DocumentTitle } from "../../design/layout.tsx";
import { LimitNotice } from "../limit-notice.tsx";
import { useSpiderKey } from "../use-spider.ts";
import { Exports } from "./exports.tsx";
import { Feeds } from "./feeds.tsx";
import { Webhooks } from "./webhooks.tsx";

export function ShareTab() {
  const { spider } = useSpiderKey();
  return (
    <>
      <DocumentTitle>{`Share ${spider}`}</DocumentTitle>
      <LimitNotice />
      <Exports />
      <Feeds />
      <Webhooks />
    </>
  );
}
