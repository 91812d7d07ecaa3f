/**
 * A quick guess at a text's tokens that errs on the high side. Real tokenizers take longer to load than the whole
 * program, and differ by model anyway; chats correct the guess against the usage that the provider reports.
 */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length
  // A Chinese character has two extra bytes, and so comes to about one token.
  return Math.ceil(text.length / 4 + extraBytes * 0.4)
}

/** The longest start of `text` that fits in `tokens`, never cut inside a character. */
export function clipToTokens(text: string, tokens: number): string {
  let clipped = text.slice(0, Math.max(0, tokens) * 4)
  for (let size = estimateTokens(clipped); clipped && size > tokens; size = estimateTokens(clipped)) {
    clipped = clipped.slice(0, Math.floor((clipped.length * tokens) / size))
  }
  return clipped.replace(/[\uD800-\uDBFF]$/, '')
}

/** About what providers charge for an image of the size that is sent. */
export const IMAGE_TOKENS = 1200
