import { REDACTED } from '../text/redact.ts'

/** Writes over each secret in a file's bytes with a mark of its length, so that all else stays where it is. */
export async function* maskSecrets(chunks: AsyncIterable<Buffer>, secrets: string[]): AsyncGenerator<Buffer> {
  const longestFirst = secrets.map((secret) => Buffer.from(secret)).sort((one, other) => other.length - one.length)
  // A secret may go on in the next chunk.
  const overlap = (longestFirst[0]?.length ?? 1) - 1
  let rest = Buffer.alloc(0)
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk])
    for (const secret of longestFirst) {
      for (let at = bytes.indexOf(secret); at >= 0; at = bytes.indexOf(secret, at + secret.length)) {
        bytes.fill('*', at, at + secret.length).write(REDACTED, at, secret.length)
      }
    }
    const done = Math.max(0, bytes.length - overlap)
    yield bytes.subarray(0, done)
    rest = bytes.subarray(done)
  }
  yield rest
}
