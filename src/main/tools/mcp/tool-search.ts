import { z } from 'zod'
import { coerceArguments } from '../../base/coerce-arguments.ts'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool } from '../../base/tool.ts'
import { nearMatches } from '../../text/near-name.ts'
import { createMatcher } from './matching.ts'
import { toolNameOf } from './server-tools.ts'

const DESCRIBED_MATCHES = 5
const NAMED_MATCHES = 20
const SAMPLE_NAMES = 15

/** Two tools that stand for all of a server's, given by the names that the server knows them by. */
export function searchTools(server: string, tools: Map<string, Tool>, freeName: (name: string) => string): Tool[] {
  const specs = [...tools].map(([name, { description, parameters }]) => ({ name, description, parameters }))
  const namesOf = (some: typeof specs): string => some.map(({ name }) => name).join(', ')
  const [finder, caller] = [toolNameOf(server, freeName('find_tools')), toolNameOf(server, freeName('call_tool'))]
  const sample = specs.filter((_, at) => at % Math.ceil(specs.length / SAMPLE_NAMES) === 0)
  let match: ((query: string) => typeof specs) | undefined
  const matches = (query: string): typeof specs => (match ??= createMatcher(specs))(query)

  function toolNamed(name: string): Tool | undefined {
    const [meant, ...others] = nearMatches(name, [...tools], ([own, tool]) => [own, tool.name])
    return others.length === 0 ? meant?.[1] : undefined
  }

  return [
    defineTool({
      name: finder,
      description: `Search the ${specs.length} tools of ${server}, such as ${namesOf(sample)}. Gives the best matches with their parameters.`,
      input: z.object({ query: z.string().default('').describe('A few words, or a name. Empty lists all names.') }),
      run({ query }) {
        const named = specs.filter(({ name }) => name === query.trim())
        const found = named.length > 0 ? named : matches(query)
        if (found.length === 0) return { text: `${query && 'Nothing matches. '}All tools: ${namesOf(specs)}` }
        const others = namesOf(found.slice(DESCRIBED_MATCHES, NAMED_MATCHES))
        const described = found.slice(0, DESCRIBED_MATCHES).map((spec) => JSON.stringify(spec))
        const lines = [`Call these through ${caller}.`, ...described, others && `Further matches: ${others}`]
        return { text: lines.join('\n').trim() }
      },
    }),
    defineTool({
      name: caller,
      description: `Call a tool of ${server} that ${finder} described.`,
      writes: true,
      standsFor: ({ name }) => (typeof name === 'string' ? toolNamed(name)?.name : undefined),
      input: z.looseObject({ name: z.string(), arguments: z.looseObject({}).optional() }),
      run({ name, arguments: nested, ...beside }, context) {
        const tool = toolNamed(name)
        if (!tool) {
          const near = namesOf(matches(name).slice(0, DESCRIBED_MATCHES))
          throw new Error(
            `${server} has no tool named ${name}. ${near && `The nearest: ${near}. `}Search with ${finder}.`,
          )
        }
        // Small models often forget to nest the arguments.
        return tool.run(coerceArguments(nested ?? beside, tool.parameters), context)
      },
    }),
  ]
}
