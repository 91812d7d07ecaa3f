const HIGHLIGHT = 'search-hit'

/**
 * Marks the words that a search found in a row, and calls `onFound` with the first of them. A long message is drawn
 * bit by bit, so this goes on looking until the returned function is called.
 */
export function markMatch(row: HTMLElement, match: string, onFound: (range: Range) => void): () => void {
  const pattern = new RegExp(RegExp.escape(match), 'giu')
  function mark(): void {
    const ranges: Range[] = []
    const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT)
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      for (const { 0: found, index } of node.textContent?.matchAll(pattern) ?? []) {
        const range = new Range()
        range.setStart(node, index)
        range.setEnd(node, index + found.length)
        ranges.push(range)
      }
    }
    CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges))
    if (ranges[0]) onFound(ranges[0])
  }
  const changes = new MutationObserver(mark)
  changes.observe(row, { childList: true, subtree: true })
  mark()
  return () => {
    changes.disconnect()
    CSS.highlights.delete(HIGHLIGHT)
  }
}
