/** Reads a response's body, and gives up once it passes the limit. */
export async function bytesOf(body: unknown, maxBytes: number, tooLarge?: () => Error): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length
    if (size > maxBytes) throw tooLarge?.() ?? new Error(`it is larger than ${maxBytes / 1024 / 1024} MB`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
