import { join } from 'node:path'
import type { AgentConfig } from '../../../shared/contract/agents.ts'
import type { SkillScope, SkillStatus } from '../../../shared/contract/skills.ts'
import { isAtOrUnder } from '../../base/paths.ts'
import { startSlices } from '../../base/slices.ts'
import { MCP_SERVERS } from '../../agents/paths.ts'
import type { McpSkill } from '../../tools/service.ts'
import { isFatal } from '../format/findings.ts'
import { type Entry } from '../library/entry.ts'
import type { Root } from '../library/root.ts'
import type { Snapshot } from '../library/snapshot.ts'
import { APP_SKILLS } from '../prompt/tool-names.ts'
import { claimedName, compareClaims, distinctName, keyOf, qualifiedName } from './names.ts'
import { createDriftTest, type Drift } from './own-skills.ts'
import type { Source } from './sources.ts'
import { idOf, isOn, type Switches, switchesOf } from './switches.ts'

/** Built-in skills that keep their names. Another skill of the same name is called `<scope>:<name>`. */
const KEPT_NAMES: ReadonlySet<string> = new Set(['skill-creator', 'planning', 'routines', 'subagents', 'past-chats'])

export interface Skill {
  /** What the model and the user call it. Another skill of the same name can take it. */
  name: string
  /** What its switches are kept under. */
  id: string
  entry: Entry
  scope: SkillScope
  status: SkillStatus
  root?: Root
  shadowedBy?: string
  /** For a project's skill, the folder of a user's skill that it shadows. */
  shadows?: string
  server?: McpSkill
}

/** A root as it stood when the view was made. */
export interface Layer extends Source {
  root: Root
  snapshot: Snapshot
}

/** The skills that one agent sees from one folder. A change makes a new view. */
export interface View {
  agentId: string
  /** In order of precedence. Roots with no skills may be left out. */
  layers: Layer[]
  skills: Skill[]
  /** The holder of each name, by `keyOf`. */
  byName: Map<string, Skill>
  /** By folder and, for a linked skill, by its real folder too. */
  byFolder: Map<string, Skill>
  /** In order of precedence. They are no skills: only `task` starts them. */
  subagents: Skill[]
  switches: Switches
  isComplete: boolean
}

export interface ViewParts {
  layers: Layer[]
  config: AgentConfig['skills']
  drift: Drift
  servers: McpSkill[]
  /** Rows for the sources of skills that cannot be read. */
  faults: Skill[]
  /** Folders whose skills are left out. */
  hidden: string[]
  agentId: string
  agentDir: string
}

/** Settles which skill holds each name, and the status of each. */
export async function resolveView(parts: ViewParts): Promise<View> {
  const { layers, config, drift, servers, faults, hidden, agentId, agentDir } = parts
  const isVisible = ({ folder, real = folder }: Entry): boolean =>
    !hidden.some((path) => isAtOrUnder(folder, path) || isAtOrUnder(real, path))
  const entriesOf = ({ scope, snapshot }: Layer): Entry[] =>
    scope === 'agent'
      ? [...drift.committed, ...snapshot.entries.values()]
      : [...snapshot.entries.values()].filter(isVisible)
  const slice = startSlices()
  const switches = switchesOf(config)
  const skills: Skill[] = []
  const subagents: Skill[] = []
  const byName = new Map<string, Skill>()
  const byFolder = new Map<string, Skill>()
  const hasDrifted = createDriftTest(drift)

  function admit(entry: Entry, layer: Layer): Skill | undefined {
    const { root, scope } = layer
    if (byFolder.has(entry.real ?? entry.folder)) return undefined
    const isBroken = entry.facts.findings?.some(isFatal)
    const status =
      scope === 'agent' && hasDrifted(entry.plugin ?? entry.folder) ? 'unavailable' : isBroken ? 'broken' : 'ready'
    const claimed = claimedName(entry, scope)
    const name =
      KEPT_NAMES.has(keyOf(claimed)) && scope !== 'builtin' && entry.kind !== 'subagent'
        ? `${scope}:${claimed}`
        : claimed
    // Nothing can take the name of a skill that provides the app's tools, so that serves as its id.
    const id = scope === 'builtin' && APP_SKILLS.has(name) ? name : idOf(entry.folder, layer)
    const skill: Skill = { name, id, entry, scope, status, root }
    if (entry.kind === 'subagent') {
      if (status === 'ready') subagents.push(skill)
      return undefined
    }
    skills.push(skill)
    byFolder.set(entry.folder, skill)
    if (entry.real) byFolder.set(entry.real, skill)
    return skill
  }

  async function addLayer(layer: Layer, entries: Entry[]): Promise<void> {
    const namesakes: Skill[] = []
    for (const entry of entries) {
      if (slice.isOver()) await slice.next()
      const skill = admit(entry, layer)
      // A broken skill takes no name from a sound one, unless it is the agent's own.
      if (!skill || (skill.status === 'broken' && layer.scope !== 'agent')) continue
      const key = keyOf(skill.name)
      const holder = byName.get(key)
      if (!holder) byName.set(key, skill)
      else if (holder.root !== layer.root) shadow(skill, holder)
      else {
        const wins = compareSkills(skill, holder) < 0
        if (wins) byName.set(key, skill)
        namesakes.push(wins ? holder : skill)
      }
    }
    for (const skill of namesakes.sort(compareSkills)) {
      if (slice.isOver()) await slice.next()
      skill.name = distinctName(skill.entry, layer.root.folder, (key) => byName.has(key))
      byName.set(keyOf(skill.name), skill)
    }
  }

  // The skills that provide the app's tools take their names first, so that nothing shadows them.
  for (const layer of layers.filter(({ scope }) => scope === 'builtin')) {
    const appSkills = entriesOf(layer).filter(({ facts }) => APP_SKILLS.has(facts.name))
    await addLayer(layer, appSkills)
  }
  for (const layer of layers) await addLayer(layer, entriesOf(layer))
  for (const fault of faults) {
    skills.push(fault)
    byFolder.set(fault.entry.folder, fault)
  }
  for (const server of servers) {
    const name = byName.has(keyOf(server.name)) ? `mcp:${server.name}` : server.name
    const folder = `${join(agentDir, MCP_SERVERS)}#${server.name}`
    const entry = { folder, stamp: '', checksum: 0, facts: { name, description: server.description } }
    const skill: Skill = { name, id: `mcp/${server.name}`, entry, scope: 'mcp', status: 'ready', server }
    skills.push(skill)
    byName.set(keyOf(name), skill)
    byFolder.set(folder, skill)
  }
  for (const skill of skills) {
    if (skill.status === 'broken' && !byName.has(keyOf(skill.name))) byName.set(keyOf(skill.name), skill)
    const isOff = skill.entry.facts.disabled || isOn(switches.disabled, skill)
    if (skill.status === 'ready' && isOff) skill.status = 'disabled'
  }
  const isComplete = layers.every(({ snapshot }) => snapshot.isComplete)
  return { agentId, layers, skills, byName, byFolder, subagents, switches, isComplete }
}

function shadow(skill: Skill, holder: Skill): void {
  skill.status = 'shadowed'
  skill.shadowedBy = holder.entry.folder
  if (holder.scope === 'project' && skill.scope === 'user') holder.shadows ??= skill.entry.folder
}

/** Orders skills of one root that claim the same name. A usable one comes before one that is broken or awaits review. */
function compareSkills(one: Skill, other: Skill): number {
  return Number(other.status === 'ready') - Number(one.status === 'ready') || compareClaims(one.entry, other.entry)
}

const pluginPartsIn = perView(({ skills }) => skills.filter(({ entry }) => entry.plugin))

/** Whether a part of a plugin is called by this key, with or without the plugin's name. */
export function answersTo({ entry }: Skill, key: string): boolean {
  return keyOf(entry.facts.name) === key || keyOf(qualifiedName(entry) ?? '') === key
}

/** The holder of a name, or else the parts of plugins that it could stand for. */
export function skillsCalled(view: View, key: string): Skill[] {
  const holder = view.byName.get(key)
  if (holder) return [holder]
  const parts = pluginPartsIn(view).filter(
    (skill) => answersTo(skill, key) && skill.name === claimedName(skill.entry, skill.scope),
  )
  const ready = parts.filter(({ status }) => status === 'ready')
  return ready.length > 0 ? ready : parts
}

export function isModelInvocable(view: View, skill: Skill): boolean {
  return !skill.entry.facts.userOnly || isOn(view.switches.model_invocable, skill)
}

/** Whether the model may select it. */
export function isOffered(view: View, skill: Skill): boolean {
  return skill.status === 'ready' && isModelInvocable(view, skill)
}

export function usableCount(view: View): number {
  return view.skills.filter(({ status }) => status === 'ready').length
}

/** Memoises a function of a view. */
export function perView<Value>(make: (view: View) => Value): (view: View) => Value {
  const values = new WeakMap<View, Value>()
  return (view) => {
    if (!values.has(view)) values.set(view, make(view))
    return values.get(view) as Value
  }
}
