import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";

export const spiderRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/spiders/$spider",
  component: lazyRouteComponent(() => import("./spider-page.tsx"), "SpiderPage"),
});

export const spiderTabs = [
  createRoute({ getParentRoute: () => spiderRoute, path: "runs" }),
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "urls",
    validateSearch: textParams("outcome", "reason", "url"),
  }),
  createRoute({ getParentRoute: () => spiderRoute, path: "share" }),
  createRoute({ getParentRoute: () => spiderRoute, path: "settings" }),
] as const;
