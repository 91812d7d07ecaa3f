export interface Spread {
  median: number
  min: number
  max: number
}

/** One row of the report. */
export interface Figure {
  measure: string
  unit: string
  ours: Spread
  /** Heads the column of `ours`. */
  label?: string
  /** Peers or a baseline, by name. */
  others?: Record<string, Spread>
  target?: Target
}

export interface Target {
  text: string
  /** The highest median that meets it, or with `atLeast` the lowest. */
  limit: number
  atLeast?: boolean
}

export function spreadOf(samples: number[]): Spread {
  const sorted = samples.toSorted((a, b) => a - b)
  const at = (index: number): number => sorted[index] ?? Number.NaN
  const middle = (sorted.length - 1) / 2
  return { median: (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2, min: at(0), max: at(sorted.length - 1) }
}

export function isMet({ ours, target }: Figure): boolean | undefined {
  return target && (target.atLeast ? ours.median >= target.limit : ours.median <= target.limit)
}

export function under(limit: number): Target {
  return { text: `≤ ${limit}`, limit }
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export async function timed(runs: number, work: (run: number) => unknown): Promise<Spread> {
  const samples: number[] = []
  for (let run = 0; run < runs; run++) samples.push(await milliseconds(() => work(run)))
  return spreadOf(samples)
}

export function atLeast(limit: number): Target {
  return { text: `≥ ${limit}`, limit, atLeast: true }
}

/** A figure of one sample or of several. */
export function figureOf(measure: string, unit: string, samples: number | number[], target?: Target): Figure {
  return { measure, unit, ours: spreadOf([samples].flat()), target }
}

/** The time that `work` takes over some runs, and its target in milliseconds if it has one. */
export async function timing(
  measure: string,
  { runs = 1, limit }: { runs?: number; limit?: number },
  work: (run: number) => unknown,
): Promise<Figure> {
  return { measure, unit: 'ms', ours: await timed(runs, work), target: limit ? under(limit) : undefined }
}

export function counted(count: number, things: string): string {
  return `${count.toLocaleString('en')} ${things}`
}
