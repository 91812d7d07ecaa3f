import { posix } from 'node:path'
import { stringify } from 'yaml'
import { type Check, type CheckFile } from '../../../shared/contract/evidence.ts'
import { fail, outcomeOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { isCheckPath, parseCheck } from '../../agents/formats/check.ts'
import { foldPath } from '../../agents/paths.ts'
import { unusedName } from '../../text/unused-name.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import type { EvidenceDeps } from '../deps.ts'

const NAME_LENGTH = 40

export async function readChecks(version: AgentVersion): Promise<CheckFile[]> {
  const files: CheckFile[] = []
  for (const path of (await version.list('checks')).filter(isCheckPath)) {
    const { name } = posix.parse(path)
    const read = await outcomeOf(async () => parseCheck((await version.read(path)) ?? '', path))
    files.push({ name, path, ...(read.ok ? { check: read.value } : { problem: read.failure }) })
  }
  return files
}

/** A check by its name or its path. */
export function checkNamed(files: CheckFile[], wanted: string): CheckFile {
  const spellings = ({ name, path }: CheckFile): string[] => [name, path, path.slice('checks/'.length)].map(foldPath)
  const file = files.find((candidate) => spellings(candidate).includes(foldPath(wanted)))
  if (file) return file
  if (files.length === 0) throw fail('not-found', 'evidence.errors.noChecks')
  throw fail('not-found', 'evidence.errors.noSuchCheck', {
    name: wanted,
    names: files.map(({ name }) => name).join(', '),
  })
}

/** The file for a new check, named after `title` and unlike any in `taken`. */
export function newCheckFile(
  title: string,
  { prompt, expect }: Check,
  taken: string[],
): { name: string; path: string; content: string } {
  const words = title
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}\p{M}]+/gu) ?? ['check']
  const stem = Array.from(words.join('-')).slice(0, NAME_LENGTH).join('').replace(/-$/, '')
  const used = new Set(taken.map(foldPath))
  const name = unusedName(stem, (one) => used.has(foldPath(one)))
  const wanted = Object.entries(expect).flatMap(([kind, values]) =>
    values.length === 0 ? [] : [[kind, values.length === 1 ? values[0] : values]],
  )
  if (wanted.length === 0) throw fail('invalid', 'evidence.errors.expectsNothing')
  return { name, path: `checks/${name}.yaml`, content: stringify({ prompt, expect: Object.fromEntries(wanted) }) }
}

export async function saveCheck(
  deps: EvidenceDeps,
  agentId: string,
  title: string,
  check: Check,
): Promise<{ name: string }> {
  const taken = (await readChecks(await deps.agents.current(agentId))).map(({ name }) => name)
  const { name, path, content } = newCheckFile(title, check, taken)
  await deps.agents.commitSwitch(agentId, {
    intent: await inOwnersLanguage(deps, phrase('evidence.checks.added', { name })),
    path,
    rewrite(existing) {
      if (existing !== undefined) throw fail('conflict', 'evidence.errors.nameTaken', { name })
      return content
    },
  })
  return { name }
}
