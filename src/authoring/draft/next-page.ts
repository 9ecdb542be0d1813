// The parts of a new spider that join the pages of a post.
import { isWordPress, learnPager, type PagerSelectors, WORDPRESS_PAGER } from "../fields/next-page.ts";
import type { PageProfile } from "../pages/profile.ts";
import type { PostPart } from "../sample/paged-posts.ts";
import { MAX_CONFIDENCE_WITH_LOSS, type SpiderDraft } from "./draft.ts";

function draftPager(draft: SpiderDraft, { next, rows }: PagerSelectors, comment: string): void {
  for (const css of rows) draft.append(["settings", "REMOVE_SELECTORS"], css, "The links between a post's pages");
  draft.setting("NEXT_PAGE_SELECTOR", next, comment);
}

export function draftNextPage(draft: SpiderDraft, pagedPosts: PostPart[][], articles: readonly PageProfile[]): void {
  const pages = articles.map(({ page }) => page);
  const parts = pagedPosts.flat();
  if (parts.length === 0) {
    // A sample easily misses the few such posts, and WordPress marks their links alike in all themes.
    if (pages.some(isWordPress))
      draftPager(draft, WORDPRESS_PAGER, "Joins the pages of a post that WordPress has split. The sample had none.");
    return;
  }
  const url = parts[0]?.page.url;
  const pager = learnPager(pagedPosts, pages);
  if (!pager) {
    draft.doubtContent(MAX_CONFIDENCE_WITH_LOSS, "only the first page of a post is stored");
    draft.warnings.push(`${url} goes on over several pages. Name its link to the next one in NEXT_PAGE_SELECTOR.`);
    return;
  }
  draftPager(draft, pager, `Joins the pages of a post, like ${url}`);
  // Each post's first part is among the articles too.
  const checked = parts.length + pages.length - pagedPosts.length;
  const basis = `right on ${checked} pages, of which ${parts.length} are parts of posts`;
  draft.addChoice(`next page: ${pager.next}`, { agreed: checked, checked }, basis);
}
