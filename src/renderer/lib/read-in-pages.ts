const PAGE_ROWS = 1000

interface PagedList<Page, Row> {
  /** `last` is the row before the page. */
  read(slice: { offset: number; limit: number }, last: Row | undefined): Promise<Page>
  rowsOf(page: Page): Row[]
  keyOf(row: Row): string
}

/**
 * Reads up to `wanted` rows a page at a time, since one reply of thousands would freeze the window.
 * Returns them with the last page.
 */
export async function readInPages<Page, Row>(
  wanted: number,
  { read, rowsOf, keyOf }: PagedList<Page, Row>,
): Promise<[Row[], Page]> {
  // A row added between two pages shifts another into both.
  const byKey = new Map<string, Row>()
  let last: Row | undefined
  for (let offset = 0; ; offset += PAGE_ROWS) {
    const page = await read({ offset, limit: Math.min(PAGE_ROWS, wanted - offset) }, last)
    const rows = rowsOf(page)
    for (const row of rows) byKey.set(keyOf(row), row)
    if (rows.length < PAGE_ROWS || offset + PAGE_ROWS >= wanted) return [[...byKey.values()], page]
    last = rows.at(-1)
  }
}
