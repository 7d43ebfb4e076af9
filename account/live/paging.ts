/** Joins a paginator's pages, and stops asking once it has `most` items. */
export async function collect<P, T>(
  pages: AsyncIterable<P>,
  itemsOf: (page: P) => T[] | undefined,
  most = Number.POSITIVE_INFINITY,
): Promise<T[]> {
  const items: T[] = [];
  for await (const page of pages) {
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
