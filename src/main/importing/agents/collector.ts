import { basename, join } from 'node:path'
import type { ImportPart } from '../../../shared/contract/importing.ts'
import { failureOf } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { PERSONA, PRINCIPLES } from '../../agents/paths.ts'
import { unusedName } from '../../text/unused-name.ts'
import { splitSkill } from '../../skills/format/split.ts'
import { folderNameOf } from '../../skills/install/scaffold.ts'
import { readServers } from '../../skills/plugins/servers.ts'
import { walk } from '../../sources/walk.ts'
import type { ImportingDeps } from '../deps.ts'
import { entriesOf, stringOf } from '../loose.ts'
import type { AgentHome, Content, Thing } from './home.ts'
import { createReader, type Reader } from './reader.ts'
import { type Job, routineText } from './schedules.ts'

export type Caution = 'off' | 'project' | 'bundled' | 'conditional' | 'toolFilter' | 'repeats'

/** What a product's reader hands its findings to. Every path may be absent. */
export interface Collector extends Reader {
  readonly deps: ImportingDeps
  readonly home: AgentHome
  readonly things: Thing[]
  /** What the agent calls itself. */
  agentName?: string
  /** The variables that the program would fill into its servers' settings. */
  variables: Map<string, string>
  add(part: ImportPart, name: string, content: Content, caution?: Caution): void
  /** Return the file's text. */
  persona(path: string): Promise<string | undefined>
  rules(path: string, caution?: Caution): Promise<string | undefined>
  /** `as` is its path among this program's memories. */
  memory(path: string, as?: string, reshape?: (text: string) => string): Promise<void>
  /** Every Markdown file under a folder. */
  memories(folder: string, as: string): Promise<void>
  servers(byName: unknown, options?: { caution?: Caution; of?: string }): void
  readVariables(path: string): Promise<void>
  schedule(job: Job): void
}

export function createCollector(deps: ImportingDeps, home: AgentHome): Collector {
  const reader = createReader(home.folder, deps.userHome)
  const things: Thing[] = []
  const variables = new Map<string, string>()
  const taken = new Set<string>()
  const slug = folderNameOf(home.product.name)

  function unique(name: string): string {
    const free = unusedName(name, (one) => taken.has(one))
    taken.add(free)
    return free
  }

  const add: Collector['add'] = (part, name, content, caution) => {
    const why: Phrase | undefined = caution && phrase(`importing.cautions.${caution}`)
    things.push({ id: unique(`${part}:${name}`), part, name, caution: why, ...content })
  }

  async function section(file: string, path: string, caution?: Caution): Promise<string | undefined> {
    const text = await reader.text(path)
    const name = reader.nameOf(path)
    const heading = `${home.product.name}: ${name}`
    if (text?.trim()) add('persona', name, { kind: 'section', file, heading, text }, caution)
    return text
  }

  const memory: Collector['memory'] = async (path, as = basename(path), reshape = withoutFrontmatter) => {
    const text = reshape((await reader.text(path)) ?? '').trim()
    const names = as.replace(/\.md$/i, '').split('/').filter(Boolean)
    const stem = ['memory', slug, ...names.map((name) => folderNameOf(name) || 'notes')].join('/')
    if (text) add('memory', reader.nameOf(path), { kind: 'memory', path: `${unique(stem)}.md`, text })
  }

  return {
    ...reader,
    deps,
    home,
    things,
    variables,
    add,
    memory,
    persona: (path) => section(PERSONA, path),
    rules: (path, caution) => section(PRINCIPLES, path, caution),
    async memories(folder, as) {
      const files = await reader.attempt(folder, () => Array.fromAsync(walk(folder, (name) => name.startsWith('.'))))
      const { notes = [], others = [] } = Object.groupBy(files ?? [], ({ path }) =>
        /\.md$/i.test(path) ? 'notes' : 'others',
      )
      for (const { path } of notes) await memory(join(folder, path), `${as}/${path}`)
      if (others.length > 0)
        reader.leave(reader.nameOf(folder), phrase('importing.left.notNotes', { count: others.length }))
    },
    servers(byName, { caution, of } = {}) {
      for (const [server, entry] of entriesOf(byName)) {
        const name = of ? `${server} (${reader.nameOf(of)})` : server
        const type = entry.type ?? entry.transport
        const { servers, leftOut } = readServers({ mcpServers: { [server]: { ...entry, type } } })
        for (const reason of leftOut) reader.leave(name, reason)
        const isOff = entry.enabled === false || entry.disabled === true
        const isFiltered = entry.enabled_tools ?? entry.disabled_tools ?? entry.tools ?? entry.toolFilter
        for (const settings of Object.values(servers)) {
          const why = isOff ? 'off' : isFiltered ? 'toolFilter' : caution
          add('servers', name, { kind: 'server', server, settings }, why)
        }
      }
    },
    async readVariables(path) {
      for (const [name, value] of Object.entries(await reader.config(path))) variables.set(name, stringOf(value))
    },
    schedule(job) {
      const name = job.name || 'routine'
      try {
        const text = routineText(job)
        const path = `${unique(`routines/${folderNameOf(name) || 'routine'}`)}.yaml`
        add('schedules', name, { kind: 'routine', path, text }, job.caution)
      } catch (error) {
        reader.leave(name, failureOf(error))
      }
    },
  }
}

function withoutFrontmatter(text: string): string {
  const parts = splitSkill(text)
  return typeof parts === 'string' || !/^[\w-]+:/.test(parts.frontmatter) ? text : parts.body
}
