/** What the services call the token that asks for the next page. */
const TOKENS = ['NextToken', 'nextToken', 'NextMarker', 'LastEvaluatedKey'];
/** No account has so many. It stops an endpoint that makes up a new token for ever. */
const MOST_PAGES = 1000;

class EndlessPaging extends Error {
  override name = 'EndlessPaging';
}

function tokenOf(page: object): string {
  return JSON.stringify(TOKENS.map((name) => (page as Record<string, unknown>)[name]));
}

/** Joins a paginator's pages, and stops asking once it has `most` items. A list that may be cut short is an error. */
export async function collect<P extends object, T>(
  pages: AsyncIterable<P>,
  itemsOf: (page: P) => T[] | undefined,
  most = Number.POSITIVE_INFINITY,
): Promise<T[]> {
  const items: T[] = [];
  const tokens = new Set<string>();
  for await (const page of pages) {
    const token = tokenOf(page);
    if (tokens.has(token) || tokens.size >= MOST_PAGES) throw new EndlessPaging('The list has no last page.');
    tokens.add(token);
    items.push(...(itemsOf(page) ?? []));
    if (items.length >= most) break;
  }
  return items;
}

/** Turns the named "not found" errors into an empty answer. Any other error stays one. */
export async function orNone<T>(notFound: RegExp, read: Promise<T[] | T | undefined>): Promise<T[]> {
  try {
    const answer = (await read) ?? [];
    return Array.isArray(answer) ? answer : [answer];
  } catch (error) {
    if (error instanceof Error && notFound.test(error.name)) return [];
    throw error;
  }
}
