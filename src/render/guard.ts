/** A crawl's check on a URL that a page asks for by itself. It consults robots.txt. @throws PageError if the URL is barred */
export type Guard = (url: string) => Promise<void>;
