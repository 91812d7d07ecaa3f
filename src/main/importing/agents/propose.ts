import { posix } from 'node:path'
import { DEFAULT_AGENT } from '../../../shared/contract/names.ts'
import type { LeftBehind, ProposedImport } from '../../../shared/contract/importing.ts'
import { fail, failureOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { PERSONA } from '../../agents/paths.ts'
import { placeIn, planInstall, type SkillFolders, skillFoldersOf } from '../../skills/install/installer.ts'
import { isKeyFile } from '../../sources/names.ts'
import type { SourceFile } from '../../sources/source-files.ts'
import { textOf } from '../../text/decode.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import { withoutKeys } from '../../text/keys.ts'
import { isDistinctive, looksSecret, redact } from '../../text/redact.ts'
import type { ServerSettings } from '../../tools/mcp/config.ts'
import { replaceSecrets } from '../../tools/mcp/secrets.ts'
import type { ImportingDeps } from '../deps.ts'
import { memoriesBroughtBefore } from './brought-before.ts'
import { type HomeContents, readHome } from './contents.ts'
import { type Draft, startDraft } from './draft.ts'
import type { AgentHome, Thing } from './home.ts'
import { addServers } from './servers.ts'
import { unwrapped, withMemories, withSection } from './texts.ts'

interface Work {
  deps: ImportingDeps
  draft: Draft
  folders: SkillFolders
  /** By path: what earlier imports put in each memory file. */
  broughtBefore: Map<string, string>
  leftBehind: LeftBehind[]
  /** Takes the keys out of a text, and lists the file if it had any. */
  clean(name: string, text: string, isProse?: boolean): string
}

/** Proposes the chosen items as one change. Its secrets reach the key store only when it is applied. */
export async function proposeImport(
  deps: ImportingDeps,
  home: AgentHome,
  agentId: string,
  ids: string[] | undefined,
): Promise<ProposedImport> {
  const agent = await deps.agents.current(agentId)
  const contents = await readHome(deps, home)
  const wanted = ids && new Set(ids)
  const [unknown] = wanted?.difference(new Set(contents.things.map(({ id }) => id))) ?? []
  if (unknown) throw fail('not-found', 'importing.errors.noSuchItem', { id: unknown })
  const chosen = contents.things.filter(({ id, caution }) => wanted?.has(id) ?? !caution)

  await deps.secrets.unlock()
  const known = secretsOf(contents)
  const [draft, leftBehind] = [startDraft(agent), [] as LeftBehind[]]
  function clean(name: string, text: string, isProse = false): string {
    const safe = deps.secrets.redact(redact(withoutKeys(text, { isProse }), known))
    if (safe !== text) leftBehind.push({ name, reason: phrase('importing.left.keyRemoved') })
    return safe
  }
  const broughtBefore = await memoriesBroughtBefore(deps, agentId)
  const work = { deps, draft, folders: await skillFoldersOf(agent), broughtBefore, leftBehind, clean }
  for (const thing of chosen) {
    await addThing(work, thing).catch((error: unknown) =>
      leftBehind.push({ name: thing.name, reason: failureOf(error) }),
    )
  }
  const product = home.product.name
  const servers = chosen.filter((thing) => thing.kind === 'server')
  const secrets = await addServers(deps, draft, servers, { product, variables: contents.variables })

  const changes = draft.changes()
  if (changes.length === 0) return { leftBehind }
  const intent = await inOwnersLanguage(deps, phrase('importing.intent', { product }))
  const holdFor = await deps.secrets.prepareToHold(secrets)
  const { id: proposalId } = await deps.agents.propose({
    agentId,
    intent,
    changes,
    baseCommit: agent.commit,
    proposedBy: 'owner',
    imported: true,
  })
  holdFor(proposalId)
  return { proposalId, leftBehind }
}

/** The keys that the other program holds, which its notes may repeat. */
function secretsOf({ things, variables, keys }: HomeContents): string[] {
  const values = [...variables].filter(([name, value]) => looksSecret(name, value)).map(([, value]) => value)
  for (const server of things.flatMap(serversOf)) replaceSecrets(server, (_, value) => (values.push(value), value))
  return [...values, ...keys].filter(isDistinctive)
}

function serversOf(thing: Thing): ServerSettings[] {
  if (thing.kind === 'server') return [thing.settings]
  return thing.kind === 'install' ? Object.values(thing.candidate.plugin?.servers ?? {}) : []
}

async function addThing(work: Work, thing: Thing): Promise<void> {
  const { agent } = work.draft
  async function rewrite(path: string, change: (text: string | undefined) => string | undefined): Promise<void> {
    const before = await agent.read(path)
    const content = change(before)
    if (content !== undefined && content !== before) work.draft.add([{ path, content }])
  }
  if (thing.kind === 'install') return install(work, thing)
  if (thing.kind === 'server') return
  const text = work.clean(thing.name, thing.text, true)
  if (thing.kind === 'section') {
    // A new agent starts out calling itself Prentice, which the persona that it takes on would contradict.
    const isNamed = thing.file === PERSONA && agent.id !== DEFAULT_AGENT
    const renamed = (file: string): string =>
      isNamed ? file.replace(/(?<=^You are |^你是 ?)Prentice/m, () => agent.config.name) : file
    return rewrite(thing.file, (file = '') => withSection(renamed(file), thing.heading, text))
  }
  if (thing.kind === 'memory') {
    return rewrite(thing.path, (file) => {
      const { content, forgotten: count } = withMemories(file, unwrapped(text), work.broughtBefore.get(thing.path))
      if (count > 0) work.leftBehind.push({ name: thing.name, reason: phrase('importing.left.forgotten', { count }) })
      return content
    })
  }
  return rewrite(thing.path, (file = text) => {
    if (file !== text) throw fail('conflict', 'importing.left.routineTaken')
    return text
  })
}

async function install(
  { deps, draft, folders, leftBehind, clean }: Work,
  thing: Thing & { kind: 'install' },
): Promise<void> {
  const { source, candidate } = thing
  const files: SourceFile[] = []
  for (const file of candidate.files) {
    const name = `${candidate.name}/${file.path}`
    if (file.link || isKeyFile(posix.basename(file.path))) {
      leftBehind.push({ name, reason: phrase(file.link ? 'skillInstall.warnings.link' : 'importing.left.keys') })
      continue
    }
    async function read(): Promise<Uint8Array> {
      const bytes = await file.read()
      const text = textOf(bytes)
      const safe = text && clean(name, text)
      return safe && safe !== text ? Buffer.from(safe) : bytes
    }
    files.push({ ...file, read })
  }
  const targets = placeIn(folders, source, [{ ...candidate, files }])
  // Each version of a plugin lies in a folder of its own, and would otherwise arrive as a second plugin.
  if (thing.part === 'plugins' && !targets[0]?.installed && folders.plugins.has(`skills/${candidate.name}`))
    throw fail('conflict', 'importing.left.pluginTaken')
  // An edit that was made here since an earlier import wins.
  const { changes } = await planInstall(deps, { agent: draft.agent, source, targets }, { prefer: 'mine' })
  draft.add(changes)
}
