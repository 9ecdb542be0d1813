CREATE TABLE "row_pages" (
	"url_id" bigint PRIMARY KEY NOT NULL,
	"spider_id" bigint NOT NULL,
	"callback" text NOT NULL,
	"run_id" bigint NOT NULL,
	"state" text NOT NULL,
	"problem" text,
	"read_run_id" bigint,
	"snapshot_id" bigint,
	"recheck_run_id" bigint
);
--> statement-breakpoint
CREATE TABLE "row_sightings" (
	"url_id" bigint NOT NULL,
	"item_id" bigint NOT NULL,
	"run_id" bigint NOT NULL,
	"previous_id" bigint,
	"next_id" bigint,
	"shows_item" boolean NOT NULL,
	"rival_hash" text,
	CONSTRAINT "row_sightings_url_id_item_id_pk" PRIMARY KEY("url_id","item_id")
);
--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "row_count" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "row_page_count" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "row_pages" ADD CONSTRAINT "row_pages_url_id_urls_id_fk" FOREIGN KEY ("url_id") REFERENCES "public"."urls"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "row_pages" ADD CONSTRAINT "row_pages_spider_id_spiders_id_fk" FOREIGN KEY ("spider_id") REFERENCES "public"."spiders"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "row_sightings" ADD CONSTRAINT "row_sightings_url_id_urls_id_fk" FOREIGN KEY ("url_id") REFERENCES "public"."urls"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "row_sightings" ADD CONSTRAINT "row_sightings_item_id_items_id_fk" FOREIGN KEY ("item_id") REFERENCES "public"."items"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "row_pages_by_spider" ON "row_pages" USING btree ("spider_id");--> statement-breakpoint
CREATE INDEX "row_sightings_by_item" ON "row_sightings" USING btree ("item_id");