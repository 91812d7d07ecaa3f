import type { RequestRefused } from '../backend.ts'
import type { ModelRequest } from '../service.ts'
import { portableToolName } from '../tool-names.ts'
import { fieldPart, type Part, partsOf } from './parts.ts'

/**
 * What a refusal may be about, in groups from the likeliest to the last resort. Only a chat gives up content: a title,
 * advice or a connection test with a part missing would be a wrong result that nobody is told of.
 */
export async function suspectsOf(request: ModelRequest, refusal: RequestRefused): Promise<Part[][]> {
  const isFiltered = refusal.about === 'content'
  const fields = isFiltered ? [] : (await refusal.optionalFields()).map((name) => fieldPart(name, request))
  const parts = request.chatKey ? partsOf(request) : []
  const of = (kind: Part['what']['kind']): Part[] => parts.filter(({ what }) => what.kind === kind)
  const [images, texts, tools] = [of('image'), of('text'), isFiltered ? [] : of('tool')]
  const isNew = (part: Part): boolean => part.isNew
  const said = refusal.message.toLowerCase()

  function isNamed({ what }: Part): boolean {
    if (what.kind === 'image') return /image|vision|图/.test(said)
    if (what.kind === 'field') return said.includes(what.name)
    return what.kind === 'tool' && said.split(/[^\w-]+/).includes(portableToolName(what.name).toLowerCase())
  }

  const groups = [
    [...fields, ...tools, ...images].filter(isNamed),
    [...images.filter(isNew), ...texts.filter(isNew)],
    // Some servers refuse a chat that holds calls and offers no tool, so the first tool goes last of all.
    [...fields, ...tools.slice(0, -1)],
    [...images, ...texts],
    isFiltered ? [] : of('instructions'),
    tools,
  ]
  const seen = new Set<Part>()
  return filterGroups(groups, (part) => !seen.has(part) && seen.add(part))
}

/** The same groups without what the chat's messages hold. */
export function outsideChat(groups: Part[][]): Part[][] {
  return filterGroups(groups, ({ what }) => what.kind !== 'text' && what.kind !== 'image')
}

/** The parts that pass the test, without the groups that this leaves empty. */
export function filterGroups(groups: Part[][], test: (part: Part) => unknown): Part[][] {
  return groups.map((group) => group.filter(test)).filter((group) => group.length)
}

/** The older and the newer half of a chat's messages, by size. None, if the oldest is most of it. */
export function halvesOf(suspects: Part[]): Part[][] {
  const texts = suspects.filter(({ chars }) => chars)
  const half = charsIn(texts) / 2
  let chars = 0
  const cut = texts.findIndex((text) => (chars += text.chars ?? 0) >= half) + 1
  return cut === texts.length ? [] : [texts.slice(cut), texts.slice(0, cut)]
}

export function charsIn(parts: Part[]): number {
  return parts.reduce((sum, { chars = 0 }) => sum + chars, 0)
}
