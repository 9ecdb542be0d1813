// The things that a page declares in JSON-LD.
import type { Page } from "../../../html/page.ts";
import { isRecord } from "../../../spider/values.ts";
import { type LinkedNode, linkedNodes, listOf, withShortKeys } from "./json-ld.ts";
import { type Statement, type Thing, typeNames } from "./thing.ts";

type NodesById = ReadonlyMap<unknown, LinkedNode>;

class LinkedThing implements Thing {
  readonly origin = "json-ld";
  readonly types: string[];
  /** The node as written, then the one that its `@id` refers to. */
  readonly #nodes: LinkedNode[];
  readonly #byId: NodesById;

  constructor(nodes: LinkedNode[], byId: NodesById) {
    this.#nodes = nodes;
    this.#byId = byId;
    this.types = this.#written("@type").flatMap((type) => (typeof type === "string" ? typeNames(type) : []));
  }

  statements(property: string): Statement[] {
    return this.#written(property).flatMap((value) => this.#statementOf(value) ?? []);
  }

  #written(property: string): unknown[] {
    const value = this.#nodes.find((node) => Object.hasOwn(node, property))?.[property];
    return listOf(isRecord(value) ? (value["@list"] ?? value["@set"] ?? value) : value);
  }

  #statementOf(value: unknown): Statement | undefined {
    if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return { value };
    // A list within a list, such as the steps of one section, is a thing with those members.
    if (Array.isArray(value)) return this.#statementOf({ name: value[0], itemListElement: value });
    if (!isRecord(value)) return undefined;
    const referred = this.#byId.get(value["@id"]);
    return { value: new LinkedThing([withShortKeys(value), ...(referred ? [referred] : [])], this.#byId) };
  }
}

/** A node that has only an `@id` is a reference, and must not hide the node that it refers to. */
function describedById(nodes: readonly LinkedNode[]): NodesById {
  const described = nodes.filter((node) => node["@id"] && Object.keys(node).length > 1);
  return new Map(described.toReversed().map((node) => [node["@id"], node]));
}

/** Data in schema.org's terms from elsewhere in a page, such as an application's state. */
export const thingOfData = (node: LinkedNode): Thing => new LinkedThing([withShortKeys(node)], new Map());

export function readLinkedThings(page: Page): Thing[] {
  const nodes = linkedNodes(page);
  const byId = describedById(nodes);
  return nodes.map((node) => new LinkedThing([node], byId));
}
