ALTER FUNCTION "scrapai_plain"(text) RENAME TO "scrapai_plain_before";--> statement-breakpoint
-- Signs that would make the parser see paths and hosts, or that decompose into letters, as the trade mark sign does.
CREATE FUNCTION "scrapai_unsigned"(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
	SELECT regexp_replace($1, '[!-/:-@[-`{-~\u00a0-\u00a9\u00ab\u00bb\u00bf\u0964\u0965\u2000-\u206f\u20a8\u2103\u2109\u2116\u2120-\u2122\ufdd0]', ' ', 'g')
$$;--> statement-breakpoint
-- The steps of `plainSpelling` in src/store/search-words.ts. Letter case is left to the dictionary.
CREATE FUNCTION "scrapai_plain"(words text) RETURNS text LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
	IF octet_length(words) = length(words) THEN
		RETURN "public"."scrapai_unsigned"(words);
	END IF;
	words := regexp_replace(words, '[\u00ad\u2060\ufeff\u200d]', '', 'g');
	words := regexp_replace(words, '([\u0900-\u0dff])\u200c', '\1', 'g');
	IF words ~ '[\u00b2\u00b3\u00b9\u2070\u2074-\u2079]' THEN
		words := regexp_replace(words, '([[:alpha:]]{3}|[0-9])([\u00b2\u00b3\u00b9\u2070\u2074-\u2079])', '\1 \2', 'g');
	END IF;
	words := "public"."scrapai_unsigned"(words);
	IF octet_length(words) = length(words) THEN
		RETURN words;
	END IF;
	words := regexp_replace(normalize(words, NFKD),
		'[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0711\u0730-\u074a\u093c\ufe00-\ufe0f]', '', 'g');
	words := translate(words, E'ςıøØłŁđĐħĦ\u06a9\u06cc\u0671', E'σioOlLdDhH\u0643\u064a\u0627');
	words := replace(replace(words, 'ß', 'ss'), 'ẞ', 'SS');
	RETURN normalize("public"."scrapai_unsigned"(words), NFC);
END $$;--> statement-breakpoint
-- Writing a row works its `words` out again.
UPDATE "items" SET "title" = "title"
WHERE (
	SELECT octet_length(whole) > length(whole) AND "scrapai_plain"(whole) <> "scrapai_plain_before"(whole)
	FROM concat_ws(' ', "title", left("content", 300000), left("scrapai_fields"("metadata"), 300000)) whole
);--> statement-breakpoint
DROP FUNCTION "scrapai_plain_before"(text);
