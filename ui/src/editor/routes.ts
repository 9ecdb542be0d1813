import { createRoute, lazyRouteComponent } from "@tanstack/react-router";
import { textParams } from "../shell/address.ts";
import { spiderRoute } from "../spider/routes.ts";

export const editorTabs = [
  createRoute({ getParentRoute: () => spiderRoute, path: "edit" }),
  createRoute({ getParentRoute: () => spiderRoute, path: "versions" }),
  createRoute({
    getParentRoute: () => spiderRoute,
    path: "reextract",
    validateSearch: textParams("job"),
    component: lazyRouteComponent(() => import("./reextract-view.tsx"), "ReextractView"),
  }),
] as const;
