/** A module's path or package name, or what such a module exports by default. */
export type PluginSource = string | object;

/** The plugins that a runtime has loaded. */
export type Plugins = readonly PluginSource[];
