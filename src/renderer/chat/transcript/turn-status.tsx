import { CirclePause, Plug, RotateCw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Ending, Turn } from '../../../shared/contract/chats.ts'
import type { EngineProgress } from '../../../shared/contract/local-models.ts'
import type { PhraseKey } from '../../../shared/i18n/phrase.ts'
import { engineText } from '../../../shared/local-model-text.ts'
import { api, useEvent } from '../../lib/api.ts'
import { useClock } from '../../lib/hooks.ts'
import { useSay } from '../../lib/language.ts'
import { go } from '../../lib/navigation.ts'
import { attempt } from '../../lib/use-action.ts'
import { useModels } from '../../settings/use-models.ts'
import { openSetup } from '../../setup/open-setup.tsx'
import { Button } from '../../ui/button.tsx'
import { Banner, FailureBanner, Spinner } from '../../ui/status.tsx'
import { focusComposer } from '../composer/keys.ts'
import { useOpenChat, useView } from '../state/open-chat.ts'
import styles from './rows.module.css'

const FIXED_IN_SETTINGS: PhraseKey[] = [
  'localModels.errors.crashed',
  'localModels.errors.noFile',
  'localModels.errors.notDownloaded',
  'localModels.refusals.broken',
  'localModels.refusals.no-engine',
  'localModels.refusals.no-memory',
  'localModels.refusals.unsupported',
  'models.badKey',
  'models.environmentGone',
  'models.malformedKey',
  'models.needsKey',
  'models.noModel',
  'models.noSuchProvider',
  'models.notFound',
  'models.unreachable',
]

/** Under the last message: what the agent is busy with, or why it stopped short. */
export function TurnStatus(): ReactNode {
  const { t } = useTranslation()
  const retry = useView(({ turn }) => turn?.retry)
  const ending = useView(({ chat, turn }) => (turn ? undefined : chat?.ending))
  const work = useView(({ chat, turn }) => {
    if (chat?.activity === 'elsewhere') return 'elsewhere'
    if (turn?.question || turn?.form) return undefined
    return turn?.phase === 'tool' || turn?.text || turn?.reasoning ? undefined : turn?.phase
  })
  if (retry) return <Retrying retry={retry} />
  if (!work) return ending && <Ended ending={ending} />
  return <Working key={work} text={t(`chat.turn.${work}`)} />
}

/** The built-in engine can take minutes before its first word, and says how far it is. */
function Working({ text }: { text: string }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const [progress, setProgress] = useState<EngineProgress>()
  useEvent('localModels.progress', (told) => told.chatId === chatId && setProgress(told))
  return (
    <p className={styles.note}>
      <Spinner />
      {progress && (progress.stage === 'loading' || progress.done < 1) ? engineText(t, progress) : text}
    </p>
  )
}

function Retrying({ retry }: { retry: NonNullable<Turn['retry']> }): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const seconds = useClock(1000, () => Math.max(0, Math.ceil((retry.at - Date.now()) / 1000)))
  return (
    <Banner tone="warning" icon={RotateCw}>
      {say(retry.cause)}
      <div className="muted">
        {t(seconds ? 'chat.turn.retryIn' : 'chat.turn.retrying', { seconds, attempt: retry.attempt })}
      </div>
    </Banner>
  )
}

function Ended({ ending }: { ending: Ending }): ReactNode {
  const { t } = useTranslation()
  const { chatId } = useOpenChat()
  const isSubagent = useView(({ chat }) => !!chat?.parentId)
  if (ending.reason === 'done') return null
  function goOn(): void {
    // The button goes once the turn starts.
    focusComposer()
    void attempt(() => api.chats.resume({ chatId }))
  }
  const resume = !isSubagent && (
    <Button small onClick={goOn}>
      {t(ending.reason === 'failed' ? 'common.retry' : 'common.continue')}
    </Button>
  )
  if (ending.reason === 'failed') {
    if (ending.failure.key === 'models.notSetUp') return <NotSetUp resume={resume} />
    const settings = FIXED_IN_SETTINGS.includes(ending.failure.key as PhraseKey) && (
      <Button small onClick={() => go('settings', { section: 'models' })}>
        {t('chat.turn.modelSettings')}
      </Button>
    )
    return (
      <FailureBanner
        failure={ending.failure}
        action={
          <>
            {settings}
            {resume}
          </>
        }
      />
    )
  }
  return (
    <Banner icon={CirclePause} action={resume}>
      {t(`chat.endings.${ending.reason}`)}
    </Banner>
  )
}

/** The core's own words for this are about commands and environment variables. */
function NotSetUp({ resume }: { resume: ReactNode }): ReactNode {
  const { t } = useTranslation()
  const isSetUp = !!useModels().data?.defaultModel
  const setUp = (
    <Button small variant="primary" onClick={() => openSetup()}>
      {t('chat.noModel.action')}
    </Button>
  )
  return (
    <Banner icon={Plug} action={isSetUp ? resume : setUp}>
      {t('chat.noModel.unanswered')}
    </Banner>
  )
}
