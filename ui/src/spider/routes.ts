import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

export const spiderRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/spiders/$spider",
  component: lazyRouteComponent(() => import("./spider-page.tsx"), "SpiderPage"),
});

export const spiderTabs = [
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "runs",
    component: lazyRouteComponent(() => import("./runs/runs-tab.tsx"), "RunsTab"),
  }),
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "urls",
    validateSearch: textParams("outcome", "reason", "url"),
    component: lazyRouteComponent(() => import("./urls/urls-tab.tsx"), "UrlsTab"),
  }),
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "share",
    validateSearch: textParams("job"),
    component: lazyRouteComponent(() => import("./share/share-tab.tsx"), "ShareTab"),
  }),
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "settings",
    component: lazyRouteComponent(() => import("./settings/settings-tab.tsx"), "SettingsTab"),
  }),
] as const;
