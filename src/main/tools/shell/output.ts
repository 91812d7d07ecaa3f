/** Keeps the start and the end of a stream of any length, in bounded memory. */
export interface Output {
  add(chunk: Buffer): void
  text(): string
}

export function createOutput(headBytes: number, tailBytes: number): Output {
  const head: Buffer[] = []
  const tail: Buffer[] = []
  let total = 0
  let tailSize = 0
  return {
    add(chunk) {
      const room = Math.max(0, headBytes - total)
      total += chunk.length
      if (room) head.push(chunk.subarray(0, room))
      if (chunk.length <= room) return
      tail.push(chunk.subarray(room))
      tailSize += chunk.length - room
      while (tail[0] && tailSize - tail[0].length >= tailBytes) tailSize -= tail.shift()?.length ?? 0
    },
    text() {
      const omitted = total - headBytes - tailBytes
      if (omitted <= 0) return Buffer.concat([...head, ...tail]).toString()
      const [start, end] = [Buffer.concat(head), Buffer.concat(tail).subarray(tailSize - tailBytes)]
      // The words at the cut are dropped too: half a key would not be recognised as one.
      const before = start.toString().replace(/\S{0,200}$/, '')
      const after = end.toString().replace(/^\S{0,200}/, '')
      return `${before}\n[... ${omitted} bytes left out ...]\n${after}`
    },
  }
}

const LIVE_INTERVAL_MS = 50
const LIVE_BYTES = 8192

/** Passes output on in whole lines, at a rate that a window can show. Of a flood it passes only the latest. */
export function createLiveOutput(show: (text: string) => void): { add(chunk: Buffer): void; end(): void } {
  let pending: Buffer = Buffer.alloc(0)
  let timer: NodeJS.Timeout | undefined
  function flush(length: number): void {
    clearTimeout(timer)
    timer = undefined
    if (length) show(pending.toString('utf8', 0, length))
    pending = pending.subarray(length)
  }
  return {
    add(chunk) {
      pending = Buffer.concat([pending, chunk.subarray(-LIVE_BYTES)]).subarray(-LIVE_BYTES)
      timer ??= setTimeout(
        () => flush(Math.max(pending.lastIndexOf('\n'), pending.lastIndexOf('\r')) + 1),
        LIVE_INTERVAL_MS,
      )
    },
    end: () => flush(pending.length),
  }
}
