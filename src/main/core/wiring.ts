import type { AgentsDeps } from '../agents/deps.ts'
import { listAgents } from '../agents/listing.ts'
import { lazy } from '../base/lazy.ts'
import { supply } from '../base/needs.ts'
import type { ChatDeps } from '../chat/deps.ts'
import type { CheckpointsDeps } from '../checkpoints/deps.ts'
import { EVIDENCE_NEEDS } from '../evidence/deps.ts'
import { createRoutineKeeper } from '../routines/approvals.ts'
import type { SkillsDeps } from '../skills/deps.ts'
import type { ToolsDeps } from '../tools/deps.ts'
import type { Core } from './core.ts'

/** The functions through which a part reaches one in a higher layer. Each is described in the `deps.ts` that needs it. */
type Links = Omit<AgentsDeps & ChatDeps & CheckpointsDeps & SkillsDeps & ToolsDeps, keyof Core>

/** All that any part may need. */
export type LinkedCore = Core & Links

/** Adds the links to the core. */
export function link(core: Core): LinkedCore {
  const store = () => core.chats.hub.store
  const links: Links = {
    // For agents.
    validators: async () => (await import('./validators.ts')).VALIDATORS,
    routines: lazy(() => createRoutineKeeper(core.db)),
    isPrivateChat: (chatId) => store().chats.find(chatId)?.private === true,
    async adviser(ref) {
      const model = await core.models.get(ref)
      return {
        contextWindow: model.contextWindow,
        async ask({ system, content, signal }) {
          const reply = await model.complete({ system, messages: [{ role: 'user', content }], tools: [] }, { signal })
          return reply.message.content
        },
      }
    },
    async stopWatching(agentId) {
      if (core.watching) await (await core.skills.views()).closeAgent(agentId)
    },
    serve: (port) => core.localApi.serve(port),

    // For checkpoints.
    chatIdOf: (given) => store().chats.get(given).id,
    isInView: (chatId, messageId) => store().messages.find(chatId, messageId)?.inView ?? false,
    workingFolders: () => store().chats.workingFolders(),
    requestAt: (chatId, messageId) => store().messages.requestAt(chatId, messageId).id,

    // For tools.
    folderOfChat(chatId) {
      const chat = store().chats.find(chatId)
      return chat && !chat.deletedAt ? (chat.cwd ?? null) : undefined
    },
    localApiAccess: (chat) => core.localApi.accessFor(chat),

    // For skills.
    appTools: async () => (await import('./app-tools.ts')).appTools(linked),

    // For chats.
    localApiSection: (agentId) => core.localApi.promptSection(agentId),
    async otherAgents(agentId) {
      const all = await listAgents(core.agents.gate)
      return all.filter(({ id, commit }) => id !== agentId && commit)
    },
    learn: async (context) =>
      (await import('../evidence/learn/command.ts')).learnFromChat(supply(EVIDENCE_NEEDS, core), context),
  }
  const linked = Object.assign(core, links)
  return linked
}
