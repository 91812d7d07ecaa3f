import { estimateTokens } from '../../text/tokens.ts'
import type { Root } from '../library/root.ts'
import { compareText, keyOf } from '../view/names.ts'
import { isOn } from '../view/switches.ts'
import { isOffered, perView, type Skill, type View } from '../view/view.ts'
import { commonestWords } from './topics.ts'

/** How much of a description is shown, in bytes of UTF-8, which track tokens better than characters do. */
const DETAIL = { full: 3072, short: 160, brief: 70, name: 0 } as const
type Detail = keyof typeof DETAIL

const FULL_DESCRIPTION_LENGTH = 1024
const SERVER_DESCRIPTION_BYTES = 90
const RECENT_SKILLS = 8
/** A root this small is listed even when the library as a whole is only outlined. */
const NEAR_ROOT = 25
const OUTLINE_SHARE = 0.2
const TOPIC_SAMPLE = 600

/** For the favoured skills, those of small roots, and the rest. The first step that fits is taken. */
const STEPS: [Detail, Detail?, Detail?][] = [
  ['full', 'full', 'full'],
  ['full', 'short', 'short'],
  ['full', 'brief', 'brief'],
  ['full', 'brief', 'name'],
  ['full', 'name', 'name'],
  ['full', 'short'],
  ['full', 'brief'],
  ['full', 'name'],
  ['full'],
  ['short'],
  ['brief'],
  ['name'],
]

/** What a catalog shows of each skill, within a budget. */
export interface Layout {
  /** The description shown, which is empty for a bare name. */
  shown: Map<Skill, string>
  /** How many skills on offer are not shown at all. */
  leftOut: number
  /** Set unless every name is shown. */
  outline?: string[]
  isWhole: boolean
}

const offeredIn = perView((view) => view.skills.filter((skill) => isOffered(view, skill)))

/** `finderTokens` are spent only if something is cut. */
export function layOut(view: View, budget: number, finderTokens: number, recentlyUsed: string[]): Layout {
  const offered = offeredIn(view)
  const groups = groupsOf(view, recentlyUsed)
  let shown = new Map<Skill, string>()
  for (const step of STEPS) {
    // A name alone takes three tokens, so most steps need no trying for a large library.
    if (step[2] && offered.length * 3 > budget) continue
    const namesAll = view.isComplete && groups.every((group, at) => step[at] !== undefined || group.length === 0)
    const outline = namesAll ? undefined : take(topicsOf(view), budget * OUTLINE_SHARE)
    shown = new Map()
    let isWhole = namesAll
    let room = budget - (outline ? tokensOf(outline.join(', ')) : 0)
    const fits = groups.every((group, at) => {
      const detail = step[at]
      return (
        detail === undefined ||
        group.every((skill) => {
          const description = describe(skill, detail)
          if (description !== uncut(skill)) isWhole = false
          if (namesAll) room -= tokensOf(`"${skill.name}",`)
          if (description || !namesAll) room -= tokensOf(`\n${skill.name}: ${description}`)
          const stillFits = room >= (isWhole ? 0 : finderTokens)
          if (stillFits) shown.set(skill, description)
          return stillFits
        })
      )
    })
    if (fits) return { shown, leftOut: offered.length - shown.size, outline, isWhole }
  }
  return { shown, leftOut: offered.length - shown.size, outline: [], isWhole: false }
}

function groupsOf(view: View, recentlyUsed: string[]): Skill[][] {
  const offered = offeredIn(view)
  const newcomers = view.layers.flatMap(({ snapshot }) => snapshot.newcomers).map((folder) => view.byFolder.get(folder))
  const favoured = new Set(
    [
      ...offered.filter(({ scope }) => scope === 'builtin').sort(byName),
      ...offered.filter((skill) => isOn(view.switches.pinned, skill)).sort(byName),
      ...recentlyUsed.slice(0, RECENT_SKILLS).map((name) => view.byName.get(keyOf(name))),
      ...newcomers,
    ].filter((skill): skill is Skill => skill !== undefined && isOffered(view, skill)),
  )
  const far = new Set(view.layers.filter(({ snapshot }) => snapshot.entries.size > NEAR_ROOT).map(({ root }) => root))
  const isNear = (root: Root | undefined): boolean => !root || !far.has(root)
  const others = offered.filter((skill) => !favoured.has(skill))
  return [[...favoured], others.filter(({ root }) => isNear(root)), others.filter(({ root }) => !isNear(root))]
}

export function byName(one: Skill, other: Skill): number {
  return compareText(one.name, other.name)
}

export function uncut({ entry, server }: Skill): string {
  const description = oneLine(entry.facts.description)
  return server ? clipToBytes(description, SERVER_DESCRIPTION_BYTES) : description
}

export function describe(skill: Skill, detail: Detail): string {
  if (detail === 'name') return ''
  const whole = uncut(skill)
  const isShortEnough = whole.length <= FULL_DESCRIPTION_LENGTH && Buffer.byteLength(whole) <= DETAIL[detail]
  if (isShortEnough) return whole
  if (detail === 'full') return clipToBytes(whole, FULL_DESCRIPTION_LENGTH)
  return clipToBytes(oneLine(skill.entry.facts.summary ?? whole), DETAIL[detail])
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ')
}

/** Cuts at the end of a word, where the text has words. */
export function clipToBytes(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes))
  return read === text.length ? text : `${text.slice(0, read).replace(/[\s,;:]+[\w-]{0,20}$/, '')}…`
}

const PIECE = /[ -]?[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|\d{1,3}|[^\sA-Za-z\d]{1,2}|\n/g
/** Letters that seldom merge with their neighbours, and the halves of an emoji. */
const RARITY = /[jqxz]|[b-df-hj-np-tv-xz]{4}|[\uD800-\uDFFF]/g

/** Names and jargon take more tokens than prose of the same length, so this also counts their pieces. */
export function tokensOf(text: string): number {
  return Math.max(estimateTokens(text), (text.match(PIECE)?.length ?? 0) + (text.match(RARITY)?.length ?? 0))
}

function take(words: string[], tokens: number): string[] {
  let room = tokens
  return words.filter((word) => (room -= tokensOf(`, ${word}`)) >= 0)
}

/** The commonest words of the skills' names. A large root is sampled by content, so every process picks the same. */
const topicsOf = perView((view) => {
  const oneIn = new Map(
    view.layers.map(({ root, snapshot }) => [root, Math.floor(snapshot.entries.size / TOPIC_SAMPLE)]),
  )
  const sample = offeredIn(view).filter(
    ({ root, scope, entry }) => scope !== 'builtin' && entry.checksum % ((root && oneIn.get(root)) || 1) === 0,
  )
  const unread = view.layers.flatMap(({ snapshot }) => snapshot.unread)
  return commonestWords([...sample.map(({ entry }) => entry.facts.name), ...unread])
})
