// The locks by which a runner tells who else is at work.
import { and, eq } from "drizzle-orm";
import { codeOf } from "../../../core/errors.ts";
import type { StoredJobs } from "../../jobs.ts";
import type { Connection, SpiderName } from "../connection.ts";

/** A seat's lock is of the same kind as a spider's, under an id that no spider reaches and PostgreSQL still takes. */
const FIRST_SEAT_LOCK = 2_000_000_000;

const lockOfSeat = (number: number): SpiderName => ({ id: FIRST_SEAT_LOCK + number, name: `seat ${number}` });

export function jobLocks(connection: Connection): Pick<StoredJobs, "takeSeat" | "isSeatTaken" | "isSpiderLocked"> {
  const { db, read, lockSpider, isLocked } = connection;
  const { spiders } = connection.tables;
  return {
    async takeSeat() {
      for (let number = 0; ; number++) {
        if (await isLocked(lockOfSeat(number))) continue;
        try {
          return { number, leave: await lockSpider(lockOfSeat(number)) };
        } catch (error) {
          if (codeOf(error) !== "already_running") throw error;
        }
      }
    },
    isSeatTaken: (number) => isLocked(lockOfSeat(number)),
    async isSpiderLocked(project, name) {
      const isNamed = and(eq(spiders.project, project), eq(spiders.name, name));
      const [spider] = await read(() => db.select({ id: spiders.id }).from(spiders).where(isNamed));
      return spider !== undefined && isLocked({ id: spider.id, name });
    },
  };
}
