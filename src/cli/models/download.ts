import type { LocalModel } from '../../shared/contract/local-models.ts'
import { downloadText } from '../../shared/local-model-text.ts'
import { memoryText, sizeText } from '../../shared/quantities.ts'
import type { Invocation } from '../action.ts'
import { INTERRUPTED, onStopSignal } from '../interrupt.ts'
import { createStatusLine } from './status-line.ts'

/** Where stderr is a file or a pipe, progress is a line this often. */
const LOG_EVERY_MS = 10_000

/** Downloads with progress on stderr. Ctrl-C pauses it, and then there is no model to give. */
export async function downloadModel({ app, terminal }: Invocation, name: string): Promise<LocalModel | undefined> {
  const { t, notice } = terminal
  const { localModels } = app.api
  const status = createStatusLine()
  let loggedAt: number | undefined
  const stopListening = app.on('localModels.downloading', (progress) => {
    if (loggedAt === undefined)
      notice(t('localModels.cli.downloading', { name: progress.name, size: sizeText(progress.bytes) }))
    loggedAt ??= Date.now()
    status.show(downloadText(t, progress))
    if (process.stderr.isTTY || Date.now() - loggedAt < LOG_EVERY_MS) return
    loggedAt = Date.now()
    notice(downloadText(t, progress))
  })
  const stopHandling = onStopSignal(() => void localModels.pause({ name }))

  const { models, memoryBytes } = await localModels.list()
  function warnIfTooLarge(model: LocalModel | undefined): void {
    if (model?.fits !== false) return
    notice(t('localModels.cli.tooLarge', { model: model.title, memory: memoryText(memoryBytes) }), 'yellow')
  }
  const listed = models.find((model) => model.name === name.toLowerCase())
  warnIfTooLarge(listed)
  const model = await localModels.download({ name }).finally(() => {
    stopListening()
    status.clear()
    stopHandling()
  })
  if (!listed) warnIfTooLarge(model)
  if (!model) {
    notice(t('localModels.cli.paused'), 'yellow')
    process.exitCode = INTERRUPTED
  }
  return model
}
