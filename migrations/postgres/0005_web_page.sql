CREATE TABLE "last_checks" (
	"spider_id" bigint NOT NULL,
	"kind" text NOT NULL,
	"version" bigint NOT NULL,
	"checked_at" text NOT NULL,
	"diagnosis" text NOT NULL,
	"finding" text,
	"report" text NOT NULL,
	CONSTRAINT "last_checks_spider_id_kind_pk" PRIMARY KEY("spider_id","kind")
);
--> statement-breakpoint
CREATE TABLE "run_losses" (
	"run_id" bigint NOT NULL,
	"url_id" bigint NOT NULL,
	"url" text NOT NULL,
	"reason" text NOT NULL,
	"message" text NOT NULL,
	CONSTRAINT "run_losses_run_id_url_id_pk" PRIMARY KEY("run_id","url_id")
);
--> statement-breakpoint
CREATE TABLE "page_copies" (
	"key" text PRIMARY KEY NOT NULL,
	"spider_id" bigint,
	"expires_at" text NOT NULL,
	"size" bigint NOT NULL,
	"url" text NOT NULL,
	"created_at" text NOT NULL,
	"charset" text,
	"body" "bytea" NOT NULL,
	"rendered" "bytea",
	"extras" "bytea",
	"document" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "fleet_robots" (
	"crawl_id" bigint NOT NULL,
	"key" text NOT NULL,
	"file" "bytea",
	"failure" text,
	"fetched_at" bigint NOT NULL,
	CONSTRAINT "fleet_robots_crawl_id_key_pk" PRIMARY KEY("crawl_id","key")
);
--> statement-breakpoint
DROP INDEX "runs_by_spider";--> statement-breakpoint
ALTER TABLE "spider_versions" ADD COLUMN "text" text;--> statement-breakpoint
ALTER TABLE "last_firings" ADD COLUMN "has_failed" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "fleet_crawls" ADD COLUMN "claims_in_turn" boolean DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE "fleet_hosts" ADD COLUMN "held_by" bigint;--> statement-breakpoint
ALTER TABLE "fleet_hosts" ADD COLUMN "held_until" bigint;--> statement-breakpoint
ALTER TABLE "last_checks" ADD CONSTRAINT "last_checks_spider_id_spiders_id_fk" FOREIGN KEY ("spider_id") REFERENCES "public"."spiders"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "run_losses" ADD CONSTRAINT "run_losses_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "page_copies" ADD CONSTRAINT "page_copies_spider_id_spiders_id_fk" FOREIGN KEY ("spider_id") REFERENCES "public"."spiders"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "fleet_robots" ADD CONSTRAINT "fleet_robots_crawl_id_fleet_crawls_id_fk" FOREIGN KEY ("crawl_id") REFERENCES "public"."fleet_crawls"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "changes_by_run" ON "changes" USING btree ("run_id","change");--> statement-breakpoint
CREATE INDEX "runs_by_spider" ON "runs" USING btree ("spider_id","id");