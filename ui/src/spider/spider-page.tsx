import { Outlet } from "@tanstack/react-router";
import { Page, PageHeading } from "../design/layout.tsx";
import { useSpiderKey } from "./use-spider.ts";

export function SpiderPage() {
  const { spider } = useSpiderKey();
  return (
    <Page>
      <PageHeading title={spider} />
      <Outlet />
    </Page>
  );
}
