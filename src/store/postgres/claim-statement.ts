// The statement by which a shard claims. The server decides how many requests it may have, so that no lock waits for a worker.
import { SILENCE_MS } from "./fleet-claims.ts";
import { type HostStanding, hostStanding } from "./fleet-hosts.ts";
import { SERVER_NOW } from "./fleet-schema.ts";

const PARAMETERS = ["crawlId", "shard", "epoch", "runId", "now", "count", "maxActive", "holdMs", "host"] as const;

type Parameter = (typeof PARAMETERS)[number];

export type ClaimValues = Record<Parameter, string | number | null>;

/** The statement gives no row if the shard's epoch has moved on. */
export interface ClaimReport extends HostStanding {
  /** The crawl's, as JSON. */
  progress: string;
  /** How many more requests the shard might have had under way at the host. */
  room: number;
  hasWaiting: boolean;
  /** If it had room and took nothing: when the host's first waiting request is due. */
  dueAt: number | null;
}

const $ = (name: Parameter) => `$${PARAMETERS.indexOf(name) + 1}::${name === "host" ? "text" : "bigint"}`;

const WAITING = `frontier where run_id = ${$("runId")} and host = ${$("host")} and state = 'waiting'`;

const LEASED_CRAWL = `select progress, ending is null as is_open from fleet_crawls join fleet_shards on crawl_id = id
  where id = ${$("crawlId")} and shard = ${$("shard")} and epoch = ${$("epoch")}`;

/** The claims at the host, whichever crawl has them. */
const LOAD = `select count(*) as active, count(hold_ms) as holds,
    count(*) filter (where crawl_id = ${$("crawlId")} and shard = ${$("shard")}) as own
  from fleet_claims where host = ${$("host")}`;

/** Without a share of its own, the first shard would keep every slot of a host. */
const SHARE = `select ceil(${$("maxActive")}::numeric / greatest(1, count(*)))::bigint
  from fleet_shards where crawl_id = ${$("crawlId")} and seen_at > ${SERVER_NOW} - ${SILENCE_MS}`;

const TURN = `select progress, "waitMs", "pausedUntil",
    case when is_open and "waitMs" = 0 and holds = 0 and "heldBy" is null
      then greatest(0, least(${$("maxActive")} - active, (${SHARE}) - own)) else 0 end as room
  from (${LEASED_CRAWL}) crawl, (${hostStanding($("host"), $("now"))}) standing, (${LOAD}) load`;

/** In the order of `requestQueue`. A request that a writer has locked may be about to change, and is left for later. */
const DUE = `select id, priority, coalesce(extra like '%"kind":"sitemap"%', false) as is_sitemap
  from ${WAITING} and not_before <= ${$("now")} order by priority desc, id
  limit least(${$("count")}, coalesce((select room from turn), 0)) for update skip locked`;

/** A sitemap is claimed alone, since its pages must go before the next sitemap. */
const UP_TO_SITEMAP = `select id from (
    select id, row_number() over so_far as place, bool_or(is_sitemap) over so_far as has_met_sitemap
    from due window so_far as (order by priority desc, id)
  ) placed where place = 1 or not has_met_sitemap`;

/** It adds to `fleet_claims`. The same transaction must have locked the host, and must mark the requests as claimed. */
export const CLAIM = `with turn as materialized (${TURN}), due as (${DUE}), taken as (
    insert into fleet_claims (request_id, crawl_id, shard, host, hold_ms)
    select id, ${$("crawlId")}, ${$("shard")}, ${$("host")}, ${$("holdMs")} from (${UP_TO_SITEMAP}) chosen
  )
  select turn.*, exists (select from ${WAITING}) as "hasWaiting",
    case when room > 0 and not exists (select from due) then (select min(not_before) from ${WAITING}) end as "dueAt"
  from turn`;

export const valuesForClaim = (values: ClaimValues) => PARAMETERS.map((name) => values[name]);
