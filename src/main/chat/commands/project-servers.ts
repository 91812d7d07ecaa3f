import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { causeOf, fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { MCP_SERVERS } from '../../agents/paths.ts'
import { isInside, realPathOf } from '../../base/paths.ts'
import { newNote } from '../../storage/stored-message.ts'
import { decodeText } from '../../text/decode.ts'
import type { ServerSettings } from '../../tools/mcp/config.ts'
import { mcpSecretName, withoutInheritedKeys } from '../../tools/mcp/secrets.ts'
import type { Conversation } from '../context/conversation.ts'
import { projectRootOf } from '../../git/repository-layout.ts'
import { type CommandContext, ownersApi } from './command.ts'

const FILE = '.mcp.json'
const MAX_BYTES = 1024 * 1024

/** The servers in the project's `.mcp.json` whose names the agent does not have. */
async function newServers(conversation: Conversation): Promise<Record<string, ServerSettings>> {
  const folder = realPathOf(conversation.folder)
  for (const place of new Set([folder, projectRootOf(folder, conversation.deps.userHome)])) {
    const file = realPathOf(join(place, FILE))
    const stats = await stat(file).catch(() => undefined)
    if (!stats) continue
    if (!isInside(file, place)) throw fail('forbidden', 'conversation.errors.linksOutside')
    if (!stats.isFile() || stats.size > MAX_BYTES) throw fail('invalid', 'conversation.errors.notSmallFile')
    const { readServers } = await import('../../skills/plugins/servers.ts')
    const { serversIn } = await import('../../tools/mcp/config.ts')
    const agent = await conversation.agent()
    const stored = conversation.deps.secrets.names()
    const known = serversIn((await agent.read(MCP_SERVERS)) ?? '').map(({ name }) => name)
    const { servers } = readServers(JSON.parse(decodeText(await readFile(file), FILE)), { CLAUDE_PROJECT_DIR: place })
    const fresh = Object.entries(servers).filter(([name]) => !known.includes(name))
    return Object.fromEntries(
      fresh.map(([name, given]) => {
        const server = withoutInheritedKeys(given, (key) => stored.includes(mcpSecretName(agent.id, name, key)))
        // Their commands name files by paths in the project.
        return [name, server.command ? { cwd: place, ...server } : server]
      }),
    )
  }
  return {}
}

/** At the start of a chat, says that its project names servers. It starts none. */
export async function offerProjectServers(conversation: Conversation): Promise<void> {
  const { chatId, transcript } = conversation
  if (transcript.summary || transcript.request?.origin || transcript.recent.some(({ role }) => role === 'assistant'))
    return
  try {
    const names = Object.keys(await newServers(conversation)).join(', ')
    if (!names) return
    const card = { kind: 'project-servers', chatId, names } as const
    transcript.append({ ...newNote('notice', phrase('plugins.project.offer', { names })), card })
  } catch (error) {
    const cause = error instanceof SyntaxError ? phrase('plugins.errors.notJson') : causeOf(error)
    transcript.note('warning', phrase('conversation.notes.instructionsSkipped', { name: FILE, cause }))
  }
}

/** `/project-servers`. */
export async function proposeProjectServers({ conversation, t, print }: CommandContext): Promise<void> {
  const mcpServers = await newServers(conversation).catch((error: unknown) => {
    // The parser quotes the text around a mistake, which may be part of a secret.
    throw error instanceof SyntaxError ? fail('invalid', 'plugins.errors.badFile', { file: FILE }) : error
  })
  const names = Object.keys(mcpServers).join(', ')
  if (!names) return print(t('plugins.project.none'))
  const { proposalId } = await ownersApi(conversation).tools.addMcpServers({
    agentId: (await conversation.agent()).id,
    config: JSON.stringify({ mcpServers }),
  })
  const card = { kind: 'proposal', proposalId } as const
  conversation.transcript.append({ ...newNote('event', phrase('plugins.project.proposed', { names })), card })
}
