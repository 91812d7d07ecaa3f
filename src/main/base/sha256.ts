import crypto from 'node:crypto'

/** Below this, hashing takes less time than loading what does it off the thread. */
const SMALL_BYTES = 1024 * 1024

/** In hex. Large content is hashed off the main thread. */
export async function sha256(content: Uint8Array): Promise<string> {
  if (content.length < SMALL_BYTES) return crypto.hash('sha256', content)
  return Buffer.from(await crypto.subtle.digest('SHA-256', content as Uint8Array<ArrayBuffer>)).toString('hex')
}
