// What was stored of a page: a row's fields, or an article's record and text.
import type { Item } from "../../api/routes.d.ts";
import { Card, Row, Stack } from "../../design/layout.tsx";
import { Loading } from "../../design/states.tsx";
import { useSpider } from "../../spider/use-spider.ts";
import { counted, formatDay, wordsOf } from "../../text/format.ts";
import { ArticleText } from "../article-text.tsx";
import { type Fields, fieldsOf, hasOwnFields, recordOf, withoutBlanks } from "../fields.ts";
import { FieldList } from "../value.tsx";
import styles from "./item-view.module.css";
import { markdownOf } from "./markdown-of.ts";

interface Post {
  text: string;
  author: string | null;
  date: string | null;
}

const MINUTES = ["total_time", "prep_time", "cook_time"];
/** These hold schema.org's names, such as `InStock` and `FULL_TIME`. */
const CODES = ["availability", "event_status", "event_attendance_mode", "employment_type", "job_location_type"];
const ABBREVIATIONS = ["sku", "gtin", "mpn"];

const nameInWords = (name: string) => (ABBREVIATIONS.includes(name) ? name.toUpperCase() : wordsOf(name));

function inWords([name, value]: [string, unknown]): [string, unknown] {
  if (MINUTES.includes(name)) return [name, `${value} min`];
  if (!CODES.includes(name)) return [name, value];
  return [name, wordsOf(`${value}`.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase())];
}

function Posts({ posts }: { posts: Post[] }) {
  return (
    <ol className={styles.entries}>
      {posts.map(({ text, author, date }, index) => (
        <li key={index}>
          <Row>
            <strong>
              <bdi>{author ?? "Unknown author"}</bdi>
            </strong>
            {date && <small>{formatDay(date)}</small>}
          </Row>
          <ArticleText markdown={null} plainText={text} isCompact />
        </li>
      ))}
    </ol>
  );
}

/** A thread's posts start folded, since the text below has them too. */
function RecordCard({ type, fields }: { type: string; fields: Fields }) {
  const posts = Array.isArray(fields.posts) ? (fields.posts as Post[]) : undefined;
  const filled = Object.fromEntries(Object.entries(withoutBlanks(fields)).map(inWords));
  return (
    <Card>
      <details className={styles.record} open={!posts}>
        <summary>{posts ? `Thread of ${counted(posts.length, "post")}` : wordsOf(type)}</summary>
        {posts ? <Posts posts={posts} /> : <FieldList fields={filled} nameOf={nameInWords} />}
      </details>
    </Card>
  );
}

export function ItemContent({ item, isCompact }: { item: Item; isCompact?: boolean }) {
  const spider = useSpider();
  const record = recordOf(item);
  const isArticle = !hasOwnFields(item);
  const ownFields = isArticle ? {} : fieldsOf({ ...item, content: null });
  return (
    <Stack gap={5}>
      {Object.keys(ownFields).length > 0 && (
        <Card>
          <FieldList fields={ownFields} />
        </Card>
      )}
      {record && <RecordCard {...record} />}
      {item.content && !spider.isPending && (
        <ArticleText
          markdown={markdownOf(item, spider.data?.definition)}
          plainText={item.content}
          baseUrl={item.url}
          lang={item.metadata?.language}
          isCompact={isCompact}
        />
      )}
      {spider.isPending && <Loading />}
      {isArticle && !item.content && <small>No text was stored for this page.</small>}
    </Stack>
  );
}
