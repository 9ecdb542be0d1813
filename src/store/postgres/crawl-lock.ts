// A spider is being crawled while a connection holds its lock, or while a submitted crawl of it is open.
import { alreadyRunning } from "../refusals.ts";
import type { Connection, SpiderName } from "../sql/connection.ts";
import { CRAWLING } from "./locks.ts";
import type { Session } from "./session.ts";

export function crawlLock(session: Session, read: Connection["read"]): Pick<Connection, "lockSpider" | "isLocked"> {
  const ask = async (question: string, { id }: SpiderName) =>
    (await read(() => session.all<{ yes: boolean }>(`select ${question} as yes`, id)))[0]?.yes === true;
  const isSubmitted = (spider: SpiderName) =>
    ask("exists (select from fleet_crawls where spider_id = $1 and ending is null)", spider);
  const isHeld = `exists (select from pg_locks join pg_database on oid = database
    where datname = current_database() and locktype = 'advisory' and classid = ${CRAWLING} and objid = $1)`;
  return {
    isLocked: async (spider) => (await ask(isHeld, spider)) || isSubmitted(spider),
    async lockSpider(spider) {
      if (!(await ask(`pg_try_advisory_lock(${CRAWLING}, $1)`, spider))) throw alreadyRunning(spider);
      session.locks++;
      const unlock = async () => {
        // If the connection has gone, so has the lock.
        await ask(`pg_advisory_unlock(${CRAWLING}, $1)`, spider).catch(() => {});
        session.locks--;
      };
      if (!(await isSubmitted(spider))) return unlock;
      await unlock();
      throw alreadyRunning(spider, `Wait for that crawl, or run "scrapai cancel ${spider.name}".`);
    },
  };
}
