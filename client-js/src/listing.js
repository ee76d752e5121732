/** @import { Routes } from "../types/models.js" */
/** @import { CallOptions, Link, Query, Reply } from "./link.js" */

/**
 * @template Row
 * @typedef {{results: Row[], next: string | null}} Page
 */

/**
 * A list that the service gives a page at a time. Nothing is asked for until it is read.
 * @template Row
 */
export class Listing {
  #read;

  /** @param {(next: Record<string, string> | null, options?: CallOptions) => Promise<Page<Row>>} read */
  constructor(read) {
    this.#read = read;
  }

  /**
   * The first page, or the one after `previous`, which must have a `next`.
   * @param {{next: string | null}} [previous]
   * @param {CallOptions} [options] In place of those that the list was made with.
   * @returns {Promise<Page<Row>>}
   */
  async page(previous, options) {
    if (previous && !previous.next) throw new RangeError("That was the last page.");
    // Only its query: behind a proxy `next` may name another host, which must not get the token.
    return this.#read(
      previous?.next ? Object.fromEntries(new URL(previous.next).searchParams) : null,
      options,
    );
  }

  /** @returns {Promise<Row[]>} */
  async all() {
    const rows = [];
    for await (const row of this) rows.push(row);
    return rows;
  }

  /** @returns {AsyncGenerator<Row, void>} */
  async *[Symbol.asyncIterator]() {
    for (let page = await this.page(); ; page = await this.page(page)) {
      yield* page.results;
      if (!page.next) return;
    }
  }
}

/**
 * @template {keyof Routes} R
 * @param {Link} link
 * @param {R} route
 * @param {CallOptions & {ids?: string[], query?: Query<R>}} request
 * @returns {Listing<Reply<R> extends {results: (infer Row)[]} ? Row : never>}
 */
export function list(link, route, request) {
  return new Listing((next, options) => {
    const query = /** @type {any} */ (next ?? request.query);
    return /** @type {Promise<any>} */ (link.send(route, { ...request, ...options, query }));
  });
}
