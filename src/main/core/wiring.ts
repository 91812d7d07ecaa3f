import type { AgentsDeps } from '../agents/deps.ts'
import { lazy } from '../base/lazy.ts'
import type { ChatDeps } from '../chat/deps.ts'
import type { CheckpointsDeps } from '../checkpoints/deps.ts'
import type { EvidenceDeps } from '../evidence/deps.ts'
import type { HttpDeps } from '../http/deps.ts'
import type { ImportingDeps } from '../importing/deps.ts'
import type { ModelsDeps } from '../models/deps.ts'
import type { PreviewsDeps } from '../previews/deps.ts'
import { createRoutineKeeper } from '../routines/approvals.ts'
import type { RoutinesDeps } from '../routines/deps.ts'
import type { SettingsDeps } from '../settings/deps.ts'
import type { SkillsDeps } from '../skills/deps.ts'
import type { SystemDeps } from '../system/deps.ts'
import type { ToolsDeps } from '../tools/deps.ts'
import { appTools } from './app-tools.ts'
import type { Core } from './core.ts'

// What each part is handed. Where a part needs one from a higher layer, it names a function, which is filled in here.

export function settingsDeps(core: Core): SettingsDeps {
  return pick(core, ['home', 'env', 'events', 'db', 'settings', 'secrets'])
}

export function modelsDeps(core: Core): ModelsDeps {
  return pick(core, [
    'env',
    'home',
    'userHome',
    'fetch',
    'modelFetch',
    'events',
    'log',
    'closing',
    'onClose',
    'settings',
    'secrets',
    'models',
  ])
}

export function agentsDeps(core: Core): AgentsDeps {
  return Object.assign(
    pick(core, [
      'home',
      'env',
      'watching',
      'events',
      'log',
      'language',
      'closing',
      'onClose',
      'db',
      'settings',
      'secrets',
      'agents',
    ]),
    {
      validators: async () => (await import('./validators.ts')).VALIDATORS,
      routines: lazy(() => createRoutineKeeper(core.db)),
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
    } satisfies Partial<AgentsDeps>,
  )
}

export function checkpointsDeps(core: Core): CheckpointsDeps {
  return Object.assign(
    pick(core, ['home', 'userHome', 'events', 'log', 'closing', 'onClose', 'settings', 'secrets', 'checkpoints']),
    {
      chatIdOf: (given) => core.chats.hub.store.chats.get(given).id,
      isInView: (chatId, messageId) => core.chats.hub.store.messages.find(chatId, messageId)?.inView ?? false,
      requestAt: (chatId, messageId) => core.chats.hub.store.messages.requestAt(chatId, messageId).id,
    } satisfies Partial<CheckpointsDeps>,
  )
}

export function toolsDeps(core: Core): ToolsDeps {
  return Object.assign(
    pick(core, [
      'cwd',
      'language',
      'home',
      'userHome',
      'env',
      'fetch',
      'isProxied',
      'settings',
      'events',
      'log',
      'closing',
      'onClose',
      'db',
      'secrets',
      'agents',
      'checkpoints',
      'tools',
    ]),
    {
      folderOfChat(chatId) {
        const chat = core.chats.hub.store.chats.find(chatId)
        return chat && !chat.deletedAt ? (chat.cwd ?? null) : undefined
      },
      localApiAccess: (chat) => core.localApi.accessFor(chat),
    } satisfies Partial<ToolsDeps>,
  )
}

export function skillsDeps(core: Core): SkillsDeps {
  return Object.assign(
    pick(core, [
      'env',
      'language',
      'home',
      'userHome',
      'cwd',
      'watching',
      'fetch',
      'events',
      'log',
      'onClose',
      'db',
      'settings',
      'secrets',
      'agents',
      'tools',
      'skills',
    ]),
    { appTools: () => appTools(core, routinesDeps(core)) } satisfies Partial<SkillsDeps>,
  )
}

export function chatDeps(core: Core): ChatDeps {
  return Object.assign(
    pick(core, [
      'home',
      'env',
      'userHome',
      'cwd',
      'watching',
      'events',
      'log',
      'language',
      'closing',
      'onClose',
      'db',
      'settings',
      'secrets',
      'agents',
      'checkpoints',
      'models',
      'skills',
      'tools',
      'chats',
      'apiFor',
    ]),
    {
      localApiSection: (agentId) => core.localApi.promptSection(agentId),
      async otherAgents(agentId) {
        const all = await (await import('../agents/listing.ts')).listAgents(core.agents.gate)
        return all.filter(({ id, commit }) => id !== agentId && commit)
      },
      learn: async (context) =>
        (await import('../evidence/learn/command.ts')).learnFromChat(evidenceDeps(core), context),
    } satisfies Partial<ChatDeps>,
  )
}

export function evidenceDeps(core: Core): EvidenceDeps {
  return pick(core, [
    'userHome',
    'cwd',
    'fetch',
    'events',
    'language',
    'onClose',
    'secrets',
    'agents',
    'models',
    'skills',
    'chats',
    'apiFor',
  ])
}

export function routinesDeps(core: Core): RoutinesDeps {
  return pick(core, [
    'home',
    'userHome',
    'events',
    'log',
    'language',
    'closing',
    'onClose',
    'db',
    'secrets',
    'agents',
    'chats',
    'tools',
  ])
}

export function importingDeps(core: Core): ImportingDeps {
  return pick(core, ['userHome', 'cwd', 'env', 'fetch', 'events', 'language', 'onClose', 'secrets', 'agents', 'chats'])
}

export function previewsDeps(core: Core): PreviewsDeps {
  return pick(core, ['home', 'userHome', 'chats'])
}

export function httpDeps(core: Core): HttpDeps {
  return pick(core, ['log', 'onClose', 'db', 'apiFor'])
}

export function systemDeps(core: Core): SystemDeps {
  return pick(core, [
    'home',
    'userHome',
    'cwd',
    'events',
    'log',
    'onClose',
    'db',
    'settings',
    'secrets',
    'agents',
    'chats',
    'models',
    'apiFor',
    'close',
  ])
}

/** Through getters, so that handing a part on does not make it. */
function pick<const Name extends keyof Core>(core: Core, names: Name[]): Pick<Core, Name> {
  const getters = names.map((name) => [name, { get: () => core[name] }])
  return Object.defineProperties({} as Pick<Core, Name>, Object.fromEntries(getters))
}
