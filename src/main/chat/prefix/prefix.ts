import type { StoredMessage } from '../../storage/stored-message.ts'
import type { Addition, Head, Told } from '../../storage/stored-prefix.ts'

/** A head, and what has been added since. */
export interface Prefix {
  head: Head
  additions: { after: StoredMessage; addition: Addition }[]
}

/** The prefix that the last request had. A chat that is still short stores none. */
export function storedPrefix(recent: StoredMessage[]): Prefix | undefined {
  const start = recent.findLastIndex((message) => message.prefix?.head)
  const head = recent[start]?.prefix?.head
  if (!head) return undefined
  const additions = recent
    .slice(start)
    .flatMap((after) => (after.prefix?.additions ?? []).map((addition) => ({ after, addition })))
  return { head, additions }
}

export function lastIdOf({ head, additions }: Prefix): string {
  return additions.at(-1)?.addition.id ?? head.id
}

/** False once another branch has changed what the two branches share. */
export function isUnbroken({ head, additions }: Prefix): boolean {
  return additions.every(({ addition }, at) => addition.follows === (additions[at - 1]?.addition.id ?? head.id))
}

export function toldBy({ head, additions }: Prefix): Told {
  return additions.reduce(
    (told, { addition: { told: more } }): Told => ({
      ...told,
      ...more,
      skills: { ...told.skills, ...more.skills },
      tools: { ...told.tools, ...more.tools },
      catalog: { ...told.catalog, ...more.catalog },
    }),
    head.told,
  )
}

export function headAndAdditions({ head, additions }: Prefix): (Head | Addition)[] {
  return [head, ...additions.map(({ addition }) => addition)]
}

/** The skill's text that each carrier holds, by the message's id. */
export function carriedBy(prefix: Prefix): Map<number, string> {
  return new Map(
    headAndAdditions(prefix).flatMap(({ carriers, told }) =>
      Object.entries(carriers).map(([id, name]) => [Number(id), told.skills?.[name] ?? ''] as const),
    ),
  )
}
