// A spider file's content, for programs that build one in code.
import type { Json } from "../core/article.ts";
import type { ExtractorName } from "../core/extractor-names.ts";
import type { Selector } from "../html/selector.ts";
import type { Pattern } from "./pattern.ts";
import type { ParsedSpider, Rule } from "./schema.ts";
import type { FileSettings } from "./settings.ts";

/** A parsed value as it is written in a file: selectors and patterns are text, and every key is optional. */
type Written<T> = T extends Selector | Pattern
  ? string
  : T extends (infer Entry)[]
    ? readonly Written<Entry>[]
    : T extends object
      ? { [Key in keyof T]?: Written<T[Key]> | null }
      : T;

type Form = Record<string, string | number | boolean | readonly (string | number)[]>;

interface JsonKeys {
  json_path?: string;
  embedded_json?: string;
}

interface RowKeys extends JsonKeys {
  selector?: string;
  record?: string;
}

interface FieldDirective extends JsonKeys {
  css?: string;
  xpath?: string;
  schema?: string;
  record?: string;
  get_all?: boolean;
  to_text?: boolean;
  to_markdown?: boolean;
  processors?: readonly { type: string; [argument: string]: Json }[];
}

interface CallbackDirective extends FieldDirective {
  type?: "nested_list" | "ajax_nested_list";
  selector?: string;
  extract?: Record<string, CallbackDirective>;
  ajax_url?: string;
  ajax_method?: "GET" | "POST";
  ajax_data?: Form;
  post_id_css?: string;
  post_id_regex?: string;
  response_json_field?: string;
  response_type?: "json_html" | "json_array" | "json_object";
  ajax_per_page?: number;
  nest_replies?: boolean;
  comment_id_field?: string;
  parent_id_field?: string;
  replies_field?: string;
}

interface NextPage extends Pick<FieldDirective, "css" | "xpath" | "json_path" | "embedded_json" | "processors"> {
  cursor_param?: string;
  link_header?: boolean;
  page_param?: string;
  first_page?: number;
  offset_param?: string;
  offset_step?: number;
  end_status?: number | readonly number[];
}

type Fields = Record<string, FieldDirective & { from?: string; clear?: boolean }>;

type Variable =
  | { type: "range"; from: number; to: number; step?: number }
  | { type: "list"; values: readonly (string | number)[] }
  | { type: "date"; from: string; to: string; format?: string; step_days?: number };

/** The settings that are not written as they are parsed. */
type ConvertedSettings = {
  EXTRACTOR_ORDER?: readonly ExtractorName[];
  READERLM_SCHEMA?: Record<string, unknown>;
  FIELDS?: Fields;
  FIELD_EXTRACT?: Fields;
  SITEMAP_SINCE?: string;
  CRAWL_SINCE?: string;
  REVISIT_AFTER?: readonly string[];
  GENERATED_URLS?: readonly {
    template: string;
    vars?: Record<string, Variable>;
    method?: "GET" | "POST";
    formdata?: Form;
    callback?: string;
    follow?: boolean;
  }[];
};

export type SpiderSettings = Written<Omit<FileSettings, keyof ConvertedSettings>> & ConvertedSettings;

export type SpiderDefinition = Written<Omit<ParsedSpider, "rules" | "sections" | "callbacks" | "settings">> & {
  rules?: readonly Written<Rule>[];
  sections?: readonly (Written<Omit<Rule, "allow" | "callback">> & {
    match?: readonly string[];
    extract?: "auto" | Record<string, "auto" | CallbackDirective | Fields[string]>;
  })[];
  callbacks?: Record<
    string,
    {
      extract?: Record<string, CallbackDirective>;
      rows?: RowKeys & { key?: string | readonly string[]; empty?: string };
      next?: NextPage;
      iterate?: RowKeys & {
        follow: { url: FieldDirective; callback: string };
        url_context?: Record<string, { regex: string }>;
      };
    }
  >;
  settings?: SpiderSettings;
};
