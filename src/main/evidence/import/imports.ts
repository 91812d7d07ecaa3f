import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { FileDiff } from '../../../shared/contract/agents.ts'
import type { ImportPreview } from '../../../shared/contract/evidence.ts'
import { fail } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { nameFiles } from '../../agents/proposals/draft.ts'
import { compareFile } from '../../diff/file-diff.ts'
import { parseConfig } from '../../agents/formats/config.ts'
import { completeRepository } from '../../agents/repository/create.ts'
import { type InMemoryObjects, MODE, type Objects, overlay } from '../../git/objects.ts'
import { savePacks } from '../../git/pack-writer.ts'
import { isFolder, Snapshot } from '../../git/trees.ts'
import { importAgent } from '../../agents/manage.ts'
import { CONFIG, PERSONA, PRINCIPLES, skillFolderOf } from '../../agents/paths.ts'
import { decodeLossy } from '../../text/decode.ts'
import { readText } from '../../agents/version.ts'
import { createPacer } from '../../base/slices.ts'
import { forgetInheritedSecrets } from '../../agents/proposals/inherited-secrets.ts'
import { isScript } from '../../sources/names.ts'
import { warningsIn } from '../../sources/warnings.ts'
import type { EvidenceDeps } from '../deps.ts'
import type { Run } from '../run.ts'
import { type CleanHistory, cleanHistory } from './clean-history.ts'
import { UNNAMED } from './clean-trees.ts'
import { type Source, withSource } from './source.ts'

const MAX_WARNINGS = 100
const MAX_NAME_LENGTH = 100
const KEPT_MS = 30 * 60_000

export interface Imports {
  preview(source: string, run: Run): Promise<ImportPreview>
  file(importId: string, path: string): Promise<FileDiff>
  finish(importId: string, name: string | undefined, signal: AbortSignal): Promise<{ id: string }>
}

interface Previewed {
  preview: ImportPreview
  history: CleanHistory
  /** The objects of the newest version. */
  newest: InMemoryObjects
  files: Snapshot
}

/** Holds the agent last previewed in memory, so that what is imported is exactly what was reviewed. */
export function createImports(deps: EvidenceDeps): Imports {
  const held = new Map<string, Previewed>()
  function previewed(importId: string): Previewed {
    const found = held.get(importId)
    if (!found) throw fail('not-found', 'evidence.errors.previewGone')
    return found
  }
  return {
    preview: (given, { signal, onProgress }) =>
      withSource(deps, given, signal, async (source) => {
        const history = await cleanHistory(source, onProgress)
        const newest = await objectsOf(source.scratch.objects, history.head, signal)
        const files = new Snapshot(overlay(source.scratch.objects, newest), history.tree)
        if (!(await files.file(PERSONA)))
          throw fail('invalid', 'evidence.errors.notAnAgent', { source: source.address })
        const importId = randomUUID()
        const { versions, leftBehind } = history
        const notes = await notesOn(source, files)
        const preview = {
          importId,
          source: source.address,
          versions,
          leftBehind,
          notes,
          ...(await contentOf(files, signal)),
        }
        held.clear()
        held.set(importId, { preview, history, newest, files })
        setTimeout(() => held.delete(importId), KEPT_MS).unref()
        return preview
      }),
    file: (importId, path) => asAdded(previewed(importId).files, path),
    async finish(importId, chosenName, signal) {
      const { preview, history, newest, files } = previewed(importId)
      const name = chosenName ?? preview.name.slice(0, MAX_NAME_LENGTH)
      const { id, dir: agentDir } = await importAgent(deps.agents.gate, name, async (dir) => {
        await savePacks(join(dir, '.git'), history.packs)
        await completeRepository(dir, history.head, newest, signal)
        signal.throwIfAborted()
      })
      // Secrets are granted by folder, and a deleted agent may have had this one.
      const deltas = Array.from(await files.files('skills'), ([path, after]) => ({ path, after }))
      forgetInheritedSecrets(deps, agentDir, { kind: 'change', deltas })
      held.delete(importId)
      return { id }
    },
  }
}

async function objectsOf(objects: Objects, oid: string, signal: AbortSignal): Promise<InMemoryObjects> {
  const commit = await objects.commit(oid)
  const all: Required<InMemoryObjects> = { commits: new Map([[oid, commit]]), trees: new Map(), blobs: new Map() }
  const pace = createPacer(signal)
  const folders = new Set([commit.tree])
  for (const folder of folders) {
    const tree = await objects.tree(folder)
    all.trees.set(folder, tree)
    for (const entry of tree.values()) {
      await pace()
      if (isFolder(entry)) folders.add(entry.oid)
      else all.blobs.set(entry.oid, await objects.blob(entry.oid))
    }
  }
  return all
}

async function notesOn({ uncommitted }: Source, files: Snapshot): Promise<Phrase[]> {
  return [
    ...(uncommitted.length > 0 ? [phrase('evidence.import.uncommitted', { files: nameFiles(uncommitted) })] : []),
    ...((await files.file(PRINCIPLES)) ? [] : [phrase('evidence.import.noPrinciples')]),
  ]
}

async function contentOf(
  files: Snapshot,
  signal: AbortSignal,
): Promise<Omit<ImportPreview, 'importId' | 'source' | 'versions' | 'leftBehind' | 'notes'>> {
  const entries = await files.files()
  const skills = new Map<string, boolean>()
  const warnings: ImportPreview['warnings'] = []
  const pace = createPacer(signal)
  for (const [path, { mode }] of entries) {
    const skill = skillFolderOf(path)?.slice('skills/'.length)
    if (skill) skills.set(skill, skills.get(skill) || isScript({ path, executable: mode === MODE.program }))
    const bytes = warnings.length < MAX_WARNINGS && (await files.bytes(path))
    if (bytes) warnings.push(...warningsIn(path, decodeLossy(bytes)))
    await pace()
  }
  const paths = [...entries.keys()]
  const under = (folder: string): string[] => paths.filter((path) => path.startsWith(`${folder}/`))
  const character = [PERSONA, PRINCIPLES].filter((path) => entries.has(path))
  return {
    name: parseConfig(await readText(files, CONFIG), UNNAMED).name,
    files: [...new Set([...character, ...under('memory'), ...paths])],
    memories: under('memory').length,
    checks: under('checks').length,
    skills: Array.from(skills, ([name, hasCode]) => ({ name, hasCode })),
    warnings,
  }
}

async function asAdded(files: Snapshot, path: string): Promise<FileDiff> {
  const after = await files.file(path)
  if (!after) throw fail('not-found', 'evidence.errors.previewGone')
  return (await compareFile(files.objects, { path, after })).diff
}
