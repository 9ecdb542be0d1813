import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { spiderRoute } from "../spider/routes.ts";

export const editorTabs = [
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "edit",
    component: lazyRouteComponent(() => import("./editor-tab.tsx"), "EditorTab"),
  }),
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "versions",
    validateSearch: textParams("version", "against"),
    component: lazyRouteComponent(() => import("./versions-tab.tsx"), "VersionsTab"),
  }),
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "reextract",
    validateSearch: textParams("job"),
    component: lazyRouteComponent(() => import("./reextract-view.tsx"), "ReextractView"),
  }),
] as const;
