export type InTurn = <Value>(key: string, work: () => Promise<Value>) => Promise<Value>

/** Runs the work of each key one after another. */
export function createQueues(): InTurn {
  const tails = new Map<string, Promise<unknown>>()
  return async (key, work) => {
    const turn = (tails.get(key) ?? Promise.resolve()).then(work, work)
    tails.set(key, turn)
    try {
      return await turn
    } finally {
      if (tails.get(key) === turn) tails.delete(key)
    }
  }
}
