import { isUtf8 } from 'node:buffer'
import { z } from 'zod'
import { fail, messageOf } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { problemsOf } from '../../text/schema-problems.ts'
import { blobIn } from '../../sources/git-files.ts'
import { SOURCE_FILE } from '../../sources/names.ts'

const originSchema = z.looseObject({
  /** A folder, a zip or a git address. */
  source: z.string(),
  /** The skill's folder inside the source. */
  path: z.string(),
  /** Set when its own name was taken. Every update gets the same name. */
  renamed_to: z.string().optional(),
  /** For a plugin: the entries of `tools/mcp.json` that it brought, as it brought them. */
  servers: z.record(z.string(), z.looseObject({})).optional(),
  /**
   * The base of the next merge. The agent's history holds each blob, except one that was merged with local edits
   * before it was ever committed: that one's `lines` are kept here, in a form that a review can show.
   */
  files: z.array(
    z.looseObject({
      path: z.string(),
      blob: z.string().regex(/^[\da-f]{40}$/),
      executable: z.boolean().optional(),
      lines: z.array(z.string()).optional(),
    }),
  ),
})

/** Where an installed skill came from. */
export type Origin = z.infer<typeof originSchema>
export type BaseFile = Origin['files'][number]

export async function originOf(agent: AgentVersion, folder: string): Promise<Origin | undefined> {
  const file = `${folder}/${SOURCE_FILE}`
  const text = await agent.read(file)
  if (text === undefined) return undefined
  try {
    return originSchema.parse(JSON.parse(text))
  } catch (error) {
    const cause = error instanceof z.ZodError ? problemsOf(error) : messageOf(error)
    throw fail('invalid', 'skillInstall.originDamaged', { file, cause })
  }
}

/** By folder. One damaged record must not keep other skills from being installed: updating that skill reports it. */
export async function originsIn(agent: AgentVersion): Promise<Map<string, Origin>> {
  const origins = new Map<string, Origin>()
  for (const path of (await agent.list('skills')).filter((file) => file.endsWith(`/${SOURCE_FILE}`))) {
    const folder = path.slice(0, -SOURCE_FILE.length - 1)
    const origin = await originOf(agent, folder).catch(() => undefined)
    if (origin) origins.set(folder, origin)
  }
  return origins
}

/** Unlike `decodeText` this keeps a BOM, so that the text stands for the exact bytes. */
export function exactText(content: Uint8Array | undefined): string | undefined {
  return content && isUtf8(content) ? Buffer.from(content).toString() : undefined
}

export async function baseTextOf(agent: AgentVersion, base: BaseFile): Promise<string | undefined> {
  return base.lines?.join('\n') ?? exactText(await blobIn(agent.dir, base.blob))
}
