import { existsSync } from 'node:fs'
import { BUILT_IN_PROVIDER } from '../../shared/contract/names.ts'
import { modelToOffer } from '../../shared/local-model-text.ts'
import { sizeText } from '../../shared/quantities.ts'
import type { Invocation } from '../action.ts'
import { isYes } from '../terminal.ts'
import { downloadModel } from './download.ts'

/** For a terminal with no model set up: offers one that runs on this computer, and makes it the default. */
export async function offerLocalModel(invocation: Invocation<object>): Promise<void> {
  const { t, notice, ask } = invocation.terminal
  const { localModels, models } = invocation.app.api
  const { models: all, hub } = await localModels.list()
  const offered = modelToOffer(all)
  if (!offered) return
  notice(t('localModels.cli.offer'), 'none')
  const values = { model: offered.title, size: sizeText(offered.bytes - offered.receivedBytes), hub: new URL(hub).host }
  // Terminals put quotes around a file that is dropped on them.
  const answer = (
    await ask(t(`localModels.cli.${offered.state === 'ready' ? 'askUse' : 'askDownload'}`, values))
  ).replace(/^(['"])(.*)\1$/, '$2')
  if (/^(|n|no|否|不)$/i.test(answer)) return

  const name = isYes(answer) ? offered.name : answer
  const isFile = /^([./~]|[a-z]:\\)/i.test(name) || (/\.gguf$/i.test(name) && existsSync(name))
  const model = isFile ? await localModels.addFile({ path: name }) : await downloadModel(invocation, name)
  if (!model) return
  await models.setDefault({ provider: BUILT_IN_PROVIDER, model: model.name })
  notice(t('localModels.cli.isDefault', { model: model.title }))
}
