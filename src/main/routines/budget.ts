import { type Phrase, phrase } from '../../shared/i18n/phrase.ts'
import type { RoutinesDeps } from './deps.ts'
import { limitsOf, type RoutineFile } from './format.ts'

/** The steps and tokens of one run, which its subagents share. */
export interface Budget {
  mayTakeStep(): boolean
  /** The limit that refused a step, if one has. */
  reached(): Phrase | undefined
  close(): void
}

export function createBudget({ events, chats }: RoutinesDeps, chatId: string, file: RoutineFile): Budget {
  const { maxSteps, maxTokens } = limitsOf(file)
  const rows = chats.hub.store.chats
  let steps = 0
  let estimated = 0
  let reached: Phrase | undefined
  return {
    mayTakeStep() {
      const { inputTokens, outputTokens } = rows.get(chatId).totals
      // Some providers report no usage. The totals then hold only the estimated input of searches for what was refused.
      const spent = inputTokens + (outputTokens || estimated)
      if (spent >= maxTokens) reached = phrase('routines.causes.tokens', { count: maxTokens })
      else if (++steps > maxSteps) reached = phrase('routines.causes.steps', { count: maxSteps })
      return !reached
    },
    reached: () => reached,
    close: events.on('chats.round', ({ chatId: asking, context }) => {
      if (asking === chatId || rows.find(asking)?.parent?.chatId === chatId) estimated += context.used
    }),
  }
}
