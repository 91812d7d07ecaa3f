import { hash } from 'node:crypto'
import type { ToolCall } from '../../models/service.ts'

const WARN_AT = 3
const STOP_AT = 5

/**
 * Notices a model that goes round in circles: the same calls with the same results, and nothing new in between. A test
 * that fails alike after each of several edits is no circle, since each edit is new.
 */
export class Repeats {
  /** The tool that was repeated so often that the turn should end. */
  stuckOn: string | undefined
  readonly #seen = new Set<string>()
  readonly #sinceNew = new Map<string, number>()

  /** Returns a warning for the model, once this call and result have come too often. */
  count({ name, arguments: args }: ToolCall, result: string): string | undefined {
    const key = hash('sha256', JSON.stringify([name, canonical(args), result]))
    if (!this.#seen.has(key)) {
      this.#sinceNew.clear()
      this.stuckOn = undefined
    }
    // A call that was made before the last new one has been made once already.
    const times = (this.#sinceNew.get(key) ?? Number(this.#seen.has(key))) + 1
    this.#seen.add(key)
    this.#sinceNew.set(key, times)
    if (times >= STOP_AT) this.stuckOn = name
    if (times < WARN_AT) return undefined
    return `[From the app] You have made this same call ${times} times, with the same result. Do not make it again: use the result, try something else, or tell the user what stops you.`
  }
}

/** The same text for arguments that differ only in spacing or in the order of their names. */
function canonical(args: string): string {
  try {
    return JSON.stringify(Object.entries(JSON.parse(args)).sort(([one], [other]) => one.localeCompare(other)))
  } catch {
    return args
  }
}
