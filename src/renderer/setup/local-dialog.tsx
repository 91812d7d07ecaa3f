import { FolderOpen } from 'lucide-react'
import { type ReactNode, useId, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { LocalModel, LocalOverview } from '../../shared/contract/local-models.ts'
import { BUILT_IN_PROVIDER } from '../../shared/contract/names.ts'
import { modelToOffer } from '../../shared/local-model-text.ts'
import { memoryText, sizeText } from '../../shared/quantities.ts'
import { api } from '../lib/api.ts'
import { useIsMounted } from '../lib/hooks.ts'
import { attempt, useAction } from '../lib/use-action.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Row, Spacer, Stack } from '../ui/layout.tsx'
import { FailureBanner } from '../ui/status.tsx'
import { HubChoice } from './hub-choice.tsx'
import { type Choice, LocalChoices } from './local-choices.tsx'
import { downloadModel, useLocalModels } from './use-local-models.ts'

interface LocalDialogProps {
  onBack: (() => void) | undefined
  close(): void
}

/** Chooses a model for the built-in engine, downloads it if need be, and makes it the default. */
export function LocalDialog(props: LocalDialogProps): ReactNode {
  const { t } = useTranslation()
  const { data, failure } = useLocalModels()
  if (data) return <LocalForm overview={data} {...props} />
  return (
    failure && (
      <Dialog title={t('localModels.offer')} onClose={props.close}>
        <FailureBanner failure={failure} />
      </Dialog>
    )
  )
}

function LocalForm({ overview, onBack, close }: LocalDialogProps & { overview: LocalOverview }): ReactNode {
  const { t } = useTranslation()
  const form = useId()
  const mainButton = useRef<HTMLButtonElement>(null)
  const models = overview.models.filter(({ source, state }) => source !== 'file' || state === 'ready')
  const [choice, setChoice] = useState<Choice>({ name: modelToOffer(models)?.name ?? '' })
  const { run, busy, failure } = useAction()
  const chosen = choice.isTyped ? undefined : models.find(({ name }) => name === choice.name)
  const name = choice.name.trim()
  const [isAsking, setAsking] = useState(false)
  const isDownloading = isAsking || chosen?.state === 'downloading'

  const isOpen = useIsMounted()

  /** Once the dialog has closed, a download goes on, but changes nothing else and tells of a failure in a toast. */
  function adopt(obtain: () => Promise<LocalModel | undefined>): Promise<void> {
    return run(async () => {
      const model = await obtain().catch((error) =>
        isOpen() ? Promise.reject(error) : attempt(() => Promise.reject(error)),
      )
      if (!model || !isOpen()) return
      await api.models.setDefault({ provider: BUILT_IN_PROVIDER, model: model.name })
      close()
    })
  }

  async function download(): Promise<LocalModel | undefined> {
    setAsking(true)
    return downloadModel(name).finally(() => setAsking(false))
  }

  async function openFile(): Promise<LocalModel | undefined> {
    const path = await api.desktop.pickFile({ extensions: ['gguf'] })
    return path === undefined ? undefined : api.localModels.addFile({ path })
  }

  function mainLabel(): string {
    if (isDownloading) return t('localModels.inBackground')
    if (chosen?.state === 'ready') return t('localModels.use')
    if (chosen?.state === 'partial') return t('localModels.resume')
    return chosen ? t('localModels.download', { size: sizeText(chosen.bytes) }) : t('localModels.downloadNamed')
  }

  const footer = (
    <>
      <Button onClick={onBack ?? close}>{t(onBack ? 'common.back' : 'common.close')}</Button>
      <Spacer />
      {isDownloading && <Button onClick={() => void api.localModels.pause({ name })}>{t('localModels.pause')}</Button>}
      <Button
        ref={mainButton}
        variant="primary"
        type="submit"
        form={form}
        busy={busy && !isDownloading}
        disabled={!name}
      >
        {mainLabel()}
      </Button>
    </>
  )
  return (
    <Dialog size="medium" title={t('localModels.offer')} footer={footer} initialFocus={mainButton} onClose={close}>
      <form
        id={form}
        onSubmit={(event) => {
          event.preventDefault()
          if (isDownloading) close()
          else if (!busy) void adopt(chosen?.state === 'ready' ? async () => chosen : download)
        }}
      >
        <Stack>
          <p className="muted">{t('localModels.intro', { memory: memoryText(overview.memoryBytes) })}</p>
          <LocalChoices models={models} choice={choice} disabled={busy} onChange={setChoice} />
          <Row>
            <Button icon={FolderOpen} disabled={isDownloading} onClick={() => void adopt(openFile)}>
              {t('localModels.openFile')}
            </Button>
            <Spacer />
            <span className="muted">{t('localModels.hub')}</span>
            <HubChoice overview={overview} />
          </Row>
        </Stack>
      </form>
      <FailureBanner failure={failure} />
    </Dialog>
  )
}
