import { existsSync } from 'node:fs'
import type { LocalModel } from '../../shared/contract/local-models.ts'
import { BUILT_IN_PROVIDER } from '../../shared/contract/names.ts'
import { PrenticeError } from '../../shared/errors.ts'
import { modelToOffer } from '../../shared/local-model-text.ts'
import { sizeText } from '../../shared/quantities.ts'
import type { Invocation } from '../action.ts'
import { isYes } from '../terminal.ts'
import { downloadModel } from './download.ts'

/** For a terminal with no model set up: offers one that runs on this computer, and makes it the default. */
export async function offerLocalModel(invocation: Invocation): Promise<void> {
  const { t, notice, failure } = invocation.terminal
  notice(t('localModels.cli.offer'), 'reset')
  for (let name = await askForModel(invocation); name; name = await askForModel(invocation)) {
    try {
      const model = await obtain(invocation, name)
      if (!model) return
      await invocation.app.api.models.setDefault({ provider: BUILT_IN_PROVIDER, model: model.name })
      return notice(t('localModels.cli.isDefault', { model: model.title }))
    } catch (error) {
      // After a misspelt name or a failed download, the question is asked again.
      if (!(error instanceof PrenticeError)) throw error
      failure(error.failure)
    }
  }
}

/** A model's name or a file's path. Nothing if the user declines. */
async function askForModel({ app, terminal: { t, ask } }: Invocation): Promise<string | undefined> {
  const { models, hub } = await app.api.localModels.list()
  const offered = modelToOffer(models)
  if (!offered) return undefined
  const values = { model: offered.title, size: sizeText(offered.bytes - offered.receivedBytes), hub: new URL(hub).host }
  const answer = await ask(t(`localModels.cli.${offered.state === 'ready' ? 'askUse' : 'askDownload'}`, values))
  if (/^(|n|no|否|不)$/i.test(answer)) return undefined
  return isYes(answer) ? offered.name : unquoted(answer)
}

/** A terminal puts quotes around a file that is dropped on it or, outside Windows, a backslash before each space. */
function unquoted(answer: string): string {
  const quoted = /^(['"])(.*)\1$/.exec(answer)?.[2]
  return quoted ?? (answer.startsWith('/') ? answer.replace(/\\(.)/g, '$1') : answer)
}

function obtain(invocation: Invocation, name: string): Promise<LocalModel | undefined> {
  const isFile = /^([./~]|[a-z]:\\)/i.test(name) || (/\.gguf$/i.test(name) && existsSync(name))
  return isFile ? invocation.app.api.localModels.addFile({ path: name }) : downloadModel(invocation, name)
}
