import { createRoute } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { rootRoute } from "../shell/root-route.ts";
import { spiderRoute } from "../spider/routes.ts";

export const readerRoutes = [
  createRoute({ getParentRoute: () => rootRoute, path: "/search", validateSearch: textParams("q", "spider") }),
  createRoute({ getParentRoute: () => rootRoute, path: "/changes", validateSearch: textParams("spider") }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: "/spiders/$spider/items/$id",
    validateSearch: textParams("view"),
  }),
] as const;

export const readerTabs = [
  createRoute({ getParentRoute: () => spiderRoute, path: "/", validateSearch: textParams("q") }),
] as const;
