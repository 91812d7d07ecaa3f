import { Autocomplete } from '@base-ui/react/autocomplete'
import { Check } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { Provider } from '../../shared/contract/models.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import { type Outcome, outcomeOf } from '../../shared/errors.ts'
import { shortName } from '../../shared/local-model-text.ts'
import { api } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { TextInput } from '../ui/inputs.tsx'
import { Row } from '../ui/layout.tsx'
import { Spinner } from '../ui/status.tsx'
import styles from './model-picker.module.css'
import { SHOWN_MODELS } from './shown-models.ts'

interface Choice extends ModelRef {
  providerName: string
  /** Typed by the user, and not in the provider's list. */
  typed?: boolean
}

interface ModelSearchProps {
  providers: Provider[]
  current: ModelRef | undefined
  onPick(model: ModelRef): void
}

/** Each list arrives by itself, so one provider that is down does not hold up the others. */
function useModelLists(providers: Provider[]): Map<string, Outcome<string[]>> {
  const [lists, setLists] = useState(new Map<string, Outcome<string[]>>())
  const load = useEffectEvent(() => {
    for (const { id } of providers) {
      void outcomeOf(() => api.models.list({ provider: id })).then((list) =>
        setLists((all) => new Map(all).set(id, list)),
      )
    }
  })
  useEffect(() => load(), [])
  return lists
}

export default function ModelSearch({ providers, current, onPick }: ModelSearchProps): ReactNode {
  const { t } = useTranslation()
  const say = useSay()
  const [query, setQuery] = useState('')
  const lists = useModelLists(providers)
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const isCurrent = ({ provider, model }: ModelRef): boolean =>
    provider === current?.provider && model === current.model

  const listed = providers
    .flatMap(({ id, name }): Choice[] => {
      const list = lists.get(id)
      const models = new Set([...(current?.provider === id ? [current.model] : []), ...(list?.ok ? list.value : [])])
      return [...models].map((model) => ({ provider: id, providerName: name, model }))
    })
    .filter(({ model, providerName }) => words.every((word) => `${model} ${providerName}`.toLowerCase().includes(word)))
    .sort((a, b) => Number(isCurrent(b)) - Number(isCurrent(a)))
  // Each provider gets its share, so that a long list hides no other.
  const groups = [...Map.groupBy(listed, ({ provider }) => provider).values()]
  const shown = groups.flatMap((group) => group.slice(0, Math.ceil(SHOWN_MODELS / groups.length)))
  const model = query.trim()
  const canType = words.length === 1 && !listed.some((choice) => choice.model === model)
  const typed = canType
    ? providers.map(({ id, name }) => ({ provider: id, providerName: name, model, typed: true }))
    : []

  return (
    <Autocomplete.Root
      inline
      open
      mode="none"
      autoHighlight="always"
      items={[...shown, ...typed]}
      itemToStringValue={(choice: Choice) => choice.model}
      value={query}
      onValueChange={setQuery}
    >
      <Autocomplete.Input
        autoFocus
        render={<TextInput />}
        aria-label={t('settings.picker.search')}
        placeholder={t('settings.picker.search')}
      />
      <Autocomplete.List className={styles.list} aria-label={t('settings.picker.models')}>
        {(choice: Choice) => (
          <Autocomplete.Item
            key={`${choice.provider} ${choice.model}`}
            value={choice}
            className={styles.option}
            onClick={() => onPick({ provider: choice.provider, model: choice.model })}
          >
            <span className="truncate">
              {choice.typed ? t('settings.picker.use', { name: choice.model }) : shortName(choice.model)}
            </span>
            {isCurrent(choice) && <Check size={14} aria-hidden />}
            <small className="truncate">{choice.providerName}</small>
          </Autocomplete.Item>
        )}
      </Autocomplete.List>
      {listed.length > shown.length && (
        <Row className={styles.note}>{t('settings.picker.more', { count: listed.length - shown.length })}</Row>
      )}
      {providers.map(({ id, name }) => {
        const list = lists.get(id)
        if (list?.ok) return null
        return (
          <Row key={id} className={styles.note}>
            {!list && <Spinner size={12} />}
            {list ? say(list.failure) : t('settings.picker.asking', { name })}
          </Row>
        )
      })}
    </Autocomplete.Root>
  )
}
