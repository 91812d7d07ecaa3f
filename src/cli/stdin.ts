import { fstatSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { Readable } from 'node:stream'
import { decodeText } from '../main/text/decode.ts'

const STDIN = 0

/** For reading by lines. A file may be in any encoding. A pipe is UTF-8, as each line is answered before the next. */
export function stdinText(): NodeJS.ReadableStream {
  return fstatSync(STDIN).isFile() ? Readable.from(decodeText(readFileSync(STDIN), 'stdin')) : process.stdin
}

/** Prints one line of JSON for each line of stdin. */
export async function answerEachLine(answer: (line: string) => Promise<unknown>): Promise<void> {
  for await (const line of createInterface({ input: stdinText(), crlfDelay: Infinity })) {
    process.stdout.write(`${JSON.stringify(await answer(line))}\n`)
  }
}
