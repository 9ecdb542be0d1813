import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";
import { spiderRoute } from "../spider/routes.ts";

export const readerRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/search",
    validateSearch: textParams("q", "spider", "title", "url", "removed", "duplicates"),
    component: lazyRouteComponent(() => import("./search-view.tsx"), "SearchView"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/changes",
    validateSearch: textParams("spider", "kind"),
    component: lazyRouteComponent(() => import("./changes-view.tsx"), "ChangesView"),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/spiders/$spider/items/$id",
    validateSearch: textParams("view"),
    component: lazyRouteComponent(() => import("./item/item-view.tsx"), "ItemView"),
  }),
] as const;

export const readerTabs = [
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "/",
    validateSearch: textParams("q", "as", "order", "columns"),
    component: lazyRouteComponent(() => import("./items-tab.tsx"), "ItemsTab"),
  }),
] as const;
