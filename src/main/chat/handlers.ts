import { chatMethods, type Draft } from '../../shared/contract/chats.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import { fail } from '../../shared/errors.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import { dataUrl } from '../models/images.ts'
import { shown } from '../storage/stored-message.ts'
import { EMPTY_DRAFT } from '../storage/unsent-rows.ts'
import { parseCommand } from './commands/parse.ts'
import { measure } from './context/measure.ts'
import type { ChatDeps } from './deps.ts'
import {
  amendSummary,
  attach,
  createChat,
  deleteChat,
  pinMessage,
  restoreChat,
  saveDraft,
  switchBranch,
  updateChat,
} from './manage.ts'
import type { OpenQuestions } from './running/open-questions.ts'
import { edit, regenerate, resume, startTurn } from './running/requests.ts'
import { stopRun, unqueue } from './running/runner.ts'
import { viewOf } from './running/stored-conversation.ts'
import type { StartedTurn, TurnPermissions } from './service.ts'
import { startMaintenance } from './maintenance.ts'
import { printAside } from './commands/run-command.ts'
import { completePath } from './complete-path.ts'
import { COMMANDS } from './commands/table.ts'
import { withPresentPath } from './moved-scratch.ts'
import { recoverPartialReply } from './running/partial-reply.ts'

export const methods = chatMethods

type Typed = { chatId: string; text: string; attachmentIds: string[] }

export function createHandlers(deps: ChatDeps): Handlers<typeof methods> {
  const { hub } = deps.chats
  const { store } = hub
  const maintenance = startMaintenance(hub)

  /** Checks that the chat exists, mends what a kill left of it, and spells its id as it is stored. */
  function idOf(chatId: string): string {
    const { id } = store.chats.get(chatId)
    recoverPartialReply(hub, id)
    return id
  }

  function questionsOf(chatId: string): OpenQuestions {
    const run = hub.runs.get(idOf(chatId))
    if (!run) throw fail('not-found', 'conversation.errors.noSuchQuestion')
    return run.live.questions
  }

  const draftOf = ({ chatId, text, attachmentIds }: Typed): Draft => ({
    text,
    attachments: attachmentIds.map((id) => store.attachments.describe(chatId, id)),
  })

  async function submit(
    input: Typed & TurnPermissions & { steer: boolean },
    onAccepted?: () => void,
  ): Promise<StartedTurn> {
    const chatId = idOf(input.chatId)
    const line = hub.runs.has(chatId) && parseCommand(input.text)
    const printed = line && (await printAside(hub, chatId, line))
    if (!printed) {
      return startTurn(
        hub,
        { chatId, ...draftOf(input), origin: { kind: 'user' }, permissions: input, steer: input.steer },
        onAccepted,
      )
    }
    onAccepted?.()
    return { queued: false, ended: Promise.resolve(printed) }
  }

  return {
    list(page) {
      const { chats, total } = store.chats.list(page)
      return { chats: chats.map(hub.summarise), total }
    },
    create: (choices) => createChat(hub, choices),
    get: ({ chatId }) => hub.describe(chatId),
    update: ({ chatId, ...choices }) => updateChat(hub, idOf(chatId), choices),
    delete: ({ chatId }) => deleteChat(hub, idOf(chatId)),
    restore: ({ chatId }) => restoreChat(hub, chatId),

    messages({ chatId, ...at }) {
      const id = idOf(chatId)
      const page = store.messages.page(id, at)
      return { ...page, messages: page.messages.map((message) => withPresentPath(hub, id, message)) }
    },
    message: ({ chatId, messageId }) => shown(store.messages.get(idOf(chatId), messageId).message),
    pinMessage: ({ chatId, messageId, pinned }) => pinMessage(hub, idOf(chatId), messageId, pinned),

    async send(input) {
      const { queued } = await submit(input, () => store.unsent.saveDraft(idOf(input.chatId), EMPTY_DRAFT))
      return { queued }
    },
    run: async (input) => (await submit(input)).ended,
    resume: ({ chatId, ...options }) => resume(hub, idOf(chatId), options),
    stop: ({ chatId }) => stopRun(hub, idOf(chatId)),
    answer: ({ chatId, questionId, answer }) => questionsOf(chatId).answer(questionId, answer),
    answerForm: ({ chatId, formId, answer }) => questionsOf(chatId).answerForm(formId, answer),
    unqueue: ({ chatId, id }) => unqueue(hub, idOf(chatId), id),

    edit: ({ chatId, messageId, text, ...options }) => edit(hub, idOf(chatId), { messageId, text }, options),
    regenerate: ({ chatId, messageId, ...options }) => regenerate(hub, idOf(chatId), messageId, options),
    switchBranch: ({ chatId, messageId }) => switchBranch(hub, idOf(chatId), messageId),

    editSummary: ({ chatId, messageId, text }) =>
      amendSummary(hub, idOf(chatId), messageId, { content: text, edited: true }),
    undoSummary: ({ chatId, messageId }) => amendSummary(hub, idOf(chatId), messageId, { undone: true }),
    context: ({ chatId }) => measure(viewOf(hub, idOf(chatId))),
    lastRequest({ chatId }) {
      const live = hub.runs.get(idOf(chatId))?.lastRequest
      return live ? { json: JSON.stringify(live.body), sentAt: live.sentAt } : store.lastRequest(chatId)
    },

    saveDraft(input) {
      const chatId = idOf(input.chatId)
      saveDraft(hub, chatId, draftOf(input))
      maintenance.warmUp(chatId)
    },
    attach: ({ chatId, name, bytes }) => attach(hub, idOf(chatId), name, bytes),
    attachment({ chatId, id }) {
      const content = store.attachments.read(idOf(chatId), id)
      return 'text' in content ? content : { dataUrl: dataUrl(content.image) }
    },
    async completePath({ chatId, query }) {
      const { id, cwd } = store.chats.get(chatId)
      return completePath(cwd ?? hub.scratchDir(id), query)
    },
    commands() {
      return COMMANDS.map(({ name, usage, description, completes }) => ({
        name,
        usage,
        completes,
        description: phrase(description),
      }))
    },

    search: ({ query, limit }) => store.search.everywhere(query, limit),
    async recall({ query, agentId, limit }) {
      return store.search.best(query, { agentId: agentId && (await deps.agents.current(agentId)).id }, limit)
    },
    passage({ chatId, messageId, match }) {
      return store.search.passage(store.messages.get(idOf(chatId), messageId).message.id, match ? [match] : [])
    },
    export: async ({ chatId, format }) => (await import('./export.ts')).exportChat(hub, idOf(chatId), format),
  }
}
