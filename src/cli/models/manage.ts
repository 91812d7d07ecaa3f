import { BUILT_IN_PROVIDER } from '../../shared/contract/names.ts'
import { stateText } from '../../shared/local-model-text.ts'
import { memoryText, sizeText } from '../../shared/quantities.ts'
import type { Invocation } from '../action.ts'
import { printable } from '../terminal.ts'
import { downloadModel } from './download.ts'

async function nameInUse({ app }: Invocation): Promise<string | undefined> {
  const { defaultModel } = await app.api.models.overview()
  return defaultModel?.provider === BUILT_IN_PROVIDER ? defaultModel.model : undefined
}

export async function list(invocation: Invocation): Promise<void> {
  const { t, paint, result, notice } = invocation.terminal
  const { models, memoryBytes, folder } = await invocation.app.api.localModels.list()
  const inUse = await nameInUse(invocation)
  const width = Math.max(...models.map(({ name }) => name.length))
  const lines = models.map((model) => {
    const notes = [
      stateText(t, model) + (model.state === 'partial' ? ` (${sizeText(model.receivedBytes)})` : ''),
      model.name === inUse && t('localModels.cli.inUse'),
      model.recommended && t('localModels.recommended'),
      !model.fits && t('localModels.tooLarge'),
    ]
    const name = paint(model.state === 'ready' ? 'bold' : 'reset', model.name.padEnd(width))
    return `${name}  ${sizeText(model.bytes).padStart(7)}  ${paint('dim', notes.filter(Boolean).join(' · '))}`
  })
  result(models, () => lines.join('\n'))
  if (!invocation.options.json) notice(t('localModels.cli.footer', { memory: memoryText(memoryBytes), folder }))
}

export async function download(invocation: Invocation): Promise<void> {
  const { t, result } = invocation.terminal
  const model = await downloadModel(invocation, invocation.args[0] ?? '')
  if (!model) return
  const key = (await nameInUse(invocation)) === model.name ? 'isDefault' : 'howToUse'
  result(model, () => printable(t(`localModels.cli.${key}`, { model: model.title, name: model.name })))
}

export async function remove({ app, terminal, args: [name = ''] }: Invocation): Promise<void> {
  const model = await app.api.localModels.remove({ name })
  const key = model.source === 'file' ? 'forgotten' : 'removed'
  const text = terminal.t(`localModels.cli.${key}`, { name: model.name, size: sizeText(model.receivedBytes) })
  terminal.result(model, () => printable(text))
}
