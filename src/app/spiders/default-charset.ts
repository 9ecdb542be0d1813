import { ConfigError } from "../../core/errors.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { InProject } from "../runtime/workspace.ts";

/**
 * The `DEFAULT_CHARSET` of a stored spider or of its project, for reading its kept pages.
 * Undefined for a spider that is no longer valid, whose pages can be read all the same.
 */
export async function defaultCharsetOf(stored: StoredSpider, options: InProject): Promise<string | undefined> {
  const { buildInProject } = await import("./build.ts");
  try {
    const source = { definition: stored.definition, label: stored.name, stored };
    return buildInProject(source, options).settings.DEFAULT_CHARSET;
  } catch (error) {
    if (error instanceof ConfigError) return undefined;
    throw error;
  }
}
