import type { Figure } from './figures.ts'

export interface BenchOptions {
  /** A folder with pi and Codex installed. */
  peers: string
  /** A folder of real skills, and labelled requests for them. */
  corpus?: string
  requests?: string
  /** LoCoMo's `locomo10.json`. */
  locomo?: string
  runs: number
  /** Of the window, in which to count freezes. */
  launches: number
  /** Of scripted use of the window. */
  minutes: number
  /** Divides every size. */
  shrink: number
  /** Where large seeds are built once, and found again. */
  seeds: string
  /** Deleted when the suite ends. */
  scratch: string
}

export type Suite = (options: BenchOptions) => AsyncGenerator<Figure>
