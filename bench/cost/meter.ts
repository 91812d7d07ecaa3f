import { encode } from 'gpt-tokenizer/encoding/o200k_base'

/** What most providers charge for a cached token, as a share of the price of one read afresh. */
const CACHED_PRICE = 0.1

export interface ChatRequest {
  tools?: { function: { name: string } }[]
  messages: { role: string; content?: string | { text?: string }[] | null; tool_calls?: object[] }[]
}

export interface Bill {
  summaries: number
  afresh: number
  /** What an ideal agent would read afresh: the last request, and the last one before each compaction. */
  floor: number
  billed: number
}

export function textOf({ content }: ChatRequest['messages'][number]): string {
  return typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('\n')
}

/** A provider's cache: it reads tools, then messages, in o200k tokens, and keeps every prefix that it has read. */
export class Meter {
  readonly #bill: Bill = { summaries: 0, afresh: 0, floor: 0, billed: 0 }
  readonly #sent: number[][] = []
  #lastSize = 0

  /** Returns the usage that the provider would report. */
  read({ tools = [], messages }: ChatRequest, isSummary: boolean): object {
    const texts = messages.map((message) =>
      [message.role, textOf(message), JSON.stringify(message.tool_calls)].join('\n'),
    )
    const tokens = [JSON.stringify(tools), ...texts].flatMap((text) => encode(text))
    const cached = Math.max(0, ...this.#sent.map((earlier) => sharedLength(earlier, tokens)))
    this.#sent.push(tokens)
    const bill = this.#bill
    bill.afresh += tokens.length - cached
    bill.billed += tokens.length - cached + cached * CACHED_PRICE
    if (isSummary && this.#lastSize > 0) {
      bill.summaries++
      bill.floor += this.#lastSize
    }
    this.#lastSize = isSummary ? 0 : tokens.length
    return { prompt_tokens: tokens.length, completion_tokens: 50, prompt_tokens_details: { cached_tokens: cached } }
  }

  get bill(): Bill {
    return { ...this.#bill, floor: this.#bill.floor + this.#lastSize }
  }
}

function sharedLength(one: number[], other: number[]): number {
  let length = 0
  while (length < one.length && one[length] === other[length]) length++
  return length
}
