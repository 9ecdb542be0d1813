// A spider as plain data, for a thread that reads its pages.
import { type PluginModule, pluginModules } from "../core/plugins.ts";
import { reloadPlugins } from "./load-plugins.ts";
import { buildSpider, isAsBuilt, type Recipe, type Spider } from "./spider.ts";

export interface SpiderParcel {
  recipe: Recipe;
  root: string | undefined;
  /** Only those with extractors or processors. Hooks stay with the thread that fetches and stores. */
  plugins: PluginModule[];
}

const parcels = new WeakMap<Recipe, SpiderParcel>();

/**
 * The same object for the same spider. It is `undefined` if a thread would not get the same results: because a plugin was
 * given as an object, or because the spider is an altered copy of what its recipe makes.
 */
export function parcelOf(spider: Spider): SpiderParcel | undefined {
  const readers = spider.plugins.filter(
    ({ extractors, processors }) => Object.keys({ ...extractors, ...processors }).length > 0,
  );
  const plugins = pluginModules(readers);
  if (!plugins || !isAsBuilt(spider)) return undefined;
  const { recipe, root } = spider;
  const parcel = parcels.get(recipe) ?? { recipe, root, plugins };
  parcels.set(recipe, parcel);
  return parcel;
}

export async function unpackSpider({ recipe, root, plugins: modules }: SpiderParcel): Promise<Spider> {
  const [definition, options] = recipe;
  const plugins = await reloadPlugins(modules);
  return buildSpider(definition, { ...options, root, plugins, neededPlugins: undefined });
}
