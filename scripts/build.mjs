import { buildForGlobalInstall, globalLinkToHere } from "./global-install.mjs";
import { build } from "./steps.mjs";

const link = globalLinkToHere();
if (link) buildForGlobalInstall(link);
else build();
