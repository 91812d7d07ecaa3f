import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'

export type StoppedBy = 'user' | 'model' | 'quit' | 'chat' | 'routine'

/** `chat`: its chat was deleted, or moved to another folder. `routine`: the run that started it ended. */
export type Ending = { by: StoppedBy } | { by: 'itself'; exitCode: number | undefined }

const STOPPED: Record<StoppedBy, string> = {
  user: 'was stopped by the user',
  model: 'was stopped',
  quit: 'ended when Prentice was closed',
  routine: 'was stopped when the routine’s run ended',
  chat: 'was stopped because the chat left its folder or was deleted',
}

/** For the model. It follows "Job 1". */
export function endingText(ending: Ending): string {
  if (ending.by !== 'itself') return STOPPED[ending.by]
  return ending.exitCode === undefined ? 'could not run' : `ended with exit code ${ending.exitCode}`
}

export function endingPhrase(command: string, ending: Ending): Phrase {
  if (ending.by !== 'itself')
    return phrase(ending.by === 'quit' ? 'jobs.ended.quit' : 'jobs.ended.stopped', { command })
  return phrase(ending.exitCode === 0 ? 'jobs.ended.done' : 'jobs.ended.failed', { command })
}

export function hasFailed(ending: Ending | undefined): ending is Ending & { by: 'itself' } {
  return ending?.by === 'itself' && ending.exitCode !== 0
}
