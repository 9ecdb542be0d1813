import { type Path, valueAt, withChanges } from "../../core/difference.ts";
import type { SettingName } from "../../spider/settings.ts";
import { settingPath } from "../../spider/spider.ts";
import { isRecord } from "../../spider/values.ts";

export type Definition = Record<string, unknown>;

/** A definition as it is written, while it is being changed. The one that it starts from stays as it is. */
export class DefinitionEdit {
  definition: Definition;

  constructor(definition: Definition) {
    this.definition = definition;
  }

  get(path: Path): unknown {
    return valueAt(this.definition, path);
  }

  /** A list's entries. One entry may be written bare. */
  list<Entry>(path: Path): Entry[] {
    return [this.get(path) ?? []].flat() as Entry[];
  }

  setting(name: SettingName): Path {
    return settingPath(this.definition, name);
  }

  set(path: Path, after: unknown): void {
    this.definition = withChanges(this.definition, [{ path, after }]);
  }

  setList(path: Path, entries: unknown[]): void {
    if (entries.length > 0) this.set(path, entries);
    else this.delete(path);
  }

  /** Also deletes each key around it that is left empty. */
  delete(path: Path): void {
    if (this.get(path) === undefined) return;
    this.set(path, undefined);
    const outerPath = path.slice(0, -1);
    const outer = this.get(outerPath);
    const isEmptied = isRecord(outer) && Object.keys(outer).length === 0;
    if (isEmptied && typeof outerPath.at(-1) === "string") this.delete(outerPath);
  }
}
