CREATE TABLE `crawl_queue` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project_name` text NOT NULL,
	`website_url` text NOT NULL,
	`custom_instruction` text,
	`status` text DEFAULT 'pending' NOT NULL,
	`priority` integer NOT NULL,
	`processing_by` text,
	`locked_at` text,
	`error_message` text,
	`retry_count` integer DEFAULT 0 NOT NULL,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL,
	`completed_at` text
);
--> statement-breakpoint
CREATE INDEX `crawl_queue_by_url` ON `crawl_queue` (`project_name`,`website_url`);--> statement-breakpoint
CREATE INDEX `crawl_queue_by_status` ON `crawl_queue` (`project_name`,`status`);--> statement-breakpoint
CREATE TABLE `item_bands` (
	`spider_id` integer NOT NULL,
	`band` integer NOT NULL,
	`item_id` integer NOT NULL,
	PRIMARY KEY(`spider_id`, `band`, `item_id`),
	FOREIGN KEY (`spider_id`) REFERENCES `spiders`(`id`) ON UPDATE no action ON DELETE cascade
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `item_sketches` (
	`item_id` integer PRIMARY KEY NOT NULL,
	`duplicate_of` integer,
	`minimums` blob NOT NULL,
	FOREIGN KEY (`item_id`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`duplicate_of`) REFERENCES `items`(`id`) ON UPDATE no action ON DELETE set null
);
--> statement-breakpoint
CREATE INDEX `item_sketches_by_original` ON `item_sketches` (`duplicate_of`);--> statement-breakpoint
ALTER TABLE `frontier` ADD `extra` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `journaled_seq` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `items_by_run` ON `items` (`run_id`,`scraped_at`);--> statement-breakpoint
CREATE VIEW `items_searchable` AS
SELECT `id`, `spider_id`, `title`, `content`,
	CASE WHEN instr(`metadata`, '"_callback":') AND json_valid(`metadata`) THEN
		replace(replace(replace(json_remove(`metadata`, '$._callback'), '\n', ' '), '\t', ' '), '\r', ' ')
	END AS `fields`
FROM `items`;--> statement-breakpoint
CREATE VIRTUAL TABLE `items_search` USING fts5(
	`spider_id`, `title`, `content`, `fields`,
	content = 'items_searchable', content_rowid = 'id', tokenize = 'porter unicode61 remove_diacritics 2'
);--> statement-breakpoint
CREATE TRIGGER `items_added` AFTER INSERT ON `items` BEGIN
	INSERT INTO `items_search` (`rowid`, `spider_id`, `title`, `content`, `fields`)
	SELECT `id`, `spider_id`, `title`, `content`, `fields` FROM `items_searchable` WHERE `id` = new.`id`;
END;--> statement-breakpoint
CREATE TRIGGER `items_removed` BEFORE DELETE ON `items` BEGIN
	INSERT INTO `items_search` (`items_search`, `rowid`, `spider_id`, `title`, `content`, `fields`)
	SELECT 'delete', `id`, `spider_id`, `title`, `content`, `fields` FROM `items_searchable` WHERE `id` = old.`id`;
END;--> statement-breakpoint
CREATE TRIGGER `items_changing` BEFORE UPDATE OF `spider_id`, `title`, `content`, `metadata` ON `items` BEGIN
	INSERT INTO `items_search` (`items_search`, `rowid`, `spider_id`, `title`, `content`, `fields`)
	SELECT 'delete', `id`, `spider_id`, `title`, `content`, `fields` FROM `items_searchable` WHERE `id` = old.`id`;
END;--> statement-breakpoint
CREATE TRIGGER `items_changed` AFTER UPDATE OF `spider_id`, `title`, `content`, `metadata` ON `items` BEGIN
	INSERT INTO `items_search` (`rowid`, `spider_id`, `title`, `content`, `fields`)
	SELECT `id`, `spider_id`, `title`, `content`, `fields` FROM `items_searchable` WHERE `id` = new.`id`;
END;--> statement-breakpoint
INSERT INTO `items_search` (`items_search`) VALUES ('rebuild');
