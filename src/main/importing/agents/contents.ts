import type { AgentContents, LeftBehind } from '../../../shared/contract/importing.ts'
import { failureOf } from '../../../shared/errors.ts'
import type { ImportingDeps } from '../deps.ts'
import { createCollector } from './collector.ts'
import type { AgentHome, Thing } from './home.ts'

const MAX_NAME_LENGTH = 100

export interface HomeContents {
  name: string
  things: Thing[]
  variables: Map<string, string>
  keys: ReadonlySet<string>
  leftBehind: LeftBehind[]
}

export async function readHome(deps: ImportingDeps, home: AgentHome): Promise<HomeContents> {
  const collect = createCollector(deps, home)
  await home.product.read(home.folder, collect)
  const validators = await deps.agents.gate.deps.validators()
  // The review would refuse the whole import for one routine that cannot run.
  const things = collect.things.filter((thing) => {
    try {
      if (thing.kind === 'routine')
        validators.find(({ matches }) => matches(thing.path))?.validate(thing.text, thing.path)
      return true
    } catch (error) {
      collect.leave(thing.name, failureOf(error))
      return false
    }
  })
  const name = collect.agentName?.trim().slice(0, MAX_NAME_LENGTH).toWellFormed() || home.product.name
  return { name, things, variables: collect.variables, keys: collect.keys, leftBehind: collect.leftBehind() }
}

export async function describeHome(deps: ImportingDeps, home: AgentHome): Promise<AgentContents> {
  const { name, things, leftBehind } = await readHome(deps, home)
  const items = things.map(({ id, part, name: shown, caution }) => ({ id, part, name: shown, caution }))
  return { kind: 'agent', product: home.product.name, source: home.folder, name, items, leftBehind }
}
