-- The index now holds words in their plain spelling, which scrapai works out. It starts empty, and is filled in bulk.
DROP TRIGGER `items_removed`;--> statement-breakpoint
DROP TRIGGER `items_changing`;--> statement-breakpoint
DROP TRIGGER `items_changed`;--> statement-breakpoint
DROP TABLE `items_search`;--> statement-breakpoint
CREATE VIRTUAL TABLE `items_search` USING fts5(
	`spider_id`, `title`, `content`, `fields`,
	content = '', contentless_delete = 1, tokenize = 'porter ascii'
);--> statement-breakpoint
UPDATE `_search_mark` SET `last_id` = 0;--> statement-breakpoint
-- Items that have changed or gone since they were indexed. A trigger's OR IGNORE would yield to the statement that fired it.
CREATE TABLE `_search_stale` (`id` integer PRIMARY KEY);--> statement-breakpoint
CREATE TRIGGER `items_removed` AFTER DELETE ON `items`
WHEN old.`id` <= (SELECT `last_id` FROM `_search_mark`) BEGIN
	INSERT INTO `_search_stale` VALUES (old.`id`) ON CONFLICT DO NOTHING;
END;--> statement-breakpoint
CREATE TRIGGER `items_changed` AFTER UPDATE OF `spider_id`, `title`, `content`, `metadata` ON `items`
WHEN old.`id` <= (SELECT `last_id` FROM `_search_mark`) BEGIN
	INSERT INTO `_search_stale` VALUES (old.`id`) ON CONFLICT DO NOTHING;
END;
