import { useEffect, useEffectEvent, useState } from 'react'
import type { ProviderDraft } from '../../shared/contract/models.ts'
import { addressSchema } from '../../shared/contract/settings.ts'
import { type Failure, fail, outcomeOf, PrenticeError } from '../../shared/errors.ts'
import { say } from '../../shared/i18n/phrase.ts'
import { api } from '../lib/api.ts'
import { useIsMounted } from '../lib/hooks.ts'
import { translator } from '../lib/language.ts'
import { useAction } from '../lib/use-action.ts'
import { toast } from '../ui/toast.tsx'

/** What the form starts from: a preset, something that was found, or a saved provider. */
export interface Start extends ProviderDraft {
  found?: boolean
  hasKey?: boolean
}

export interface ConnectionState {
  draft: ProviderDraft
  /** Set once the provider has been asked for them. */
  models: string[] | undefined
  model: string
  busy: boolean
  failure: Failure | undefined
  edit(changes: Partial<ProviderDraft>): void
  setModel(model: string): void
  connect(): Promise<void>
  save(options: { test: boolean }): Promise<void>
}

/** The key is sent only on Connect, never while an address is half typed. */
export function useConnection(start: Start, onSaved: () => void): ConnectionState {
  const { found } = start
  const [draft, setDraft] = useState<ProviderDraft>(start)
  const [models, setModels] = useState<string[]>()
  const [model, setModel] = useState('')
  const { run, busy, failure } = useAction()
  const isOpen = useIsMounted()

  function checked(): ProviderDraft {
    if (!addressSchema.safeParse(draft.baseUrl).success) throw fail('invalid', 'settings.setup.badAddress')
    return { ...draft, key: draft.key?.trim() || undefined }
  }

  function connect(): Promise<void> {
    return run(async () => {
      const provider = checked()
      const [list, { defaultModel }] = await Promise.all([
        outcomeOf(() => api.models.list({ provider })),
        api.models.overview(),
      ])
      // A server without a list may still work with a model's name typed in.
      if (list.ok || list.failure.key === 'models.noList') setModels(list.ok ? list.value : [])
      if (!list.ok) throw new PrenticeError(list.failure)
      const chosen = defaultModel?.provider === draft.id ? defaultModel?.model : undefined
      setModel(chosen ?? (list.value.length === 1 ? list.value[0] : undefined) ?? '')
    })
  }

  function save({ test }: { test: boolean }): Promise<void> {
    return run(async () => {
      const provider = checked()
      const name = model.trim()
      const details = test ? await api.models.test({ provider, model: name }) : undefined
      const { defaultModel } = await api.models.overview()
      if (!isOpen()) return
      const { id } = await api.models.saveProvider(provider)
      // Changing a spare provider's key should not switch the default to it.
      if (!start.id || !defaultModel || found || defaultModel.provider === id)
        await api.models.setDefault({ provider: id, model: name })
      onSaved()
      if (details?.warning) toast(say(translator, details.warning), { tone: 'danger' })
      else if (details) toast(translator.t('settings.setup.works', { model: name }))
    })
  }

  const connectIfFound = useEffectEvent(() => found && connect())
  useEffect(() => void connectIfFound(), [])

  function edit(changes: Partial<ProviderDraft>): void {
    setDraft({ ...draft, ...changes })
    if ('baseUrl' in changes || 'key' in changes) setModels(undefined)
  }

  return { draft, models, model, busy, failure, edit, setModel, connect, save }
}
