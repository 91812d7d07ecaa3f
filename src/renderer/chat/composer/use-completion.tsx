import clsx from 'clsx'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { isComposing } from '../../lib/keyboard.ts'
import { useSay } from '../../lib/language.ts'
import { reveal } from '../../lib/reveal.ts'
import overlay from '../../ui/overlay.module.css'
import { useOpenChat } from '../state/open-chat.ts'
import styles from './composer.module.css'
import { type Suggestion, suggestionsFor } from './suggestions.ts'
import { completionText, type Trigger, triggerAt } from './trigger.ts'

export interface Completion {
  list: ReactNode
  aria: ComponentProps<'textarea'>
  /** Whether the list has used the key. */
  takes(event: KeyboardEvent): boolean
}

/** Offers commands, skills and paths for the word before the caret. Without a caret it offers nothing. */
export function useCompletion(
  text: string,
  caret: number | undefined,
  replace: (trigger: Trigger, text: string) => void,
): Completion {
  const { t } = useTranslation()
  const say = useSay()
  const chat = useOpenChat()
  const id = useId()
  const trigger = useMemo(() => (caret === undefined ? undefined : triggerAt(text, caret)), [text, caret])
  const [offer, setOffer] = useState<{ trigger: Trigger; items: Suggestion[]; position: number }>()

  useEffect(() => {
    if (!trigger) return
    let wanted = true
    void suggestionsFor(trigger, chat)
      // Typing goes on whether or not anything can be offered.
      .catch(() => [])
      .then((items) => wanted && setOffer({ trigger, items, position: 0 }))
    return () => void (wanted = false)
  }, [trigger, chat])

  const isOpen = offer?.items.length && trigger?.kind === offer.trigger.kind && trigger.start === offer.trigger.start
  if (!isOpen) return { list: null, aria: {}, takes: () => false }
  const { items, position } = offer
  const choose = ({ value }: Suggestion): void => replace(trigger, completionText(trigger, value))

  function takes(event: KeyboardEvent): boolean {
    const current = items[position]
    if (isComposing(event) || event.shiftKey || !offer || !current) return false
    const step = { ArrowDown: 1, ArrowUp: items.length - 1 }[event.key]
    // Enter sends what is typed in full, and never takes an offer that was made for fewer letters.
    const isTyped = (position === 0 ? items : [current]).some(({ value }) => value === trigger?.query)
    const completes = offer.trigger === trigger && !isTyped
    if (step !== undefined) setOffer({ ...offer, position: (position + step) % items.length })
    else if (event.key === 'Escape') setOffer(undefined)
    else if (event.key === 'Tab' || (event.key === 'Enter' && completes)) choose(current)
    else return false
    return true
  }

  const list = (
    <div
      id={id}
      className={clsx(overlay.floating, styles.suggestions)}
      role="listbox"
      tabIndex={0}
      aria-label={t('chat.composer.suggestions')}
      onMouseDown={(event) => event.preventDefault()}
    >
      {items.map((item, index) => (
        <div
          key={item.value}
          id={`${id}-${index}`}
          className={overlay.item}
          role="option"
          aria-selected={index === position}
          ref={index === position ? reveal : undefined}
          onClick={() => choose(item)}
        >
          <item.icon size={14} aria-hidden />
          <span className="truncate">
            {trigger.kind === 'command' && '/'}
            {item.value} <span className="muted">{item.usage}</span>
          </span>
          <small className="truncate">
            {typeof item.description === 'object' ? say(item.description) : item.description}
          </small>
        </div>
      ))}
    </div>
  )
  return { list, takes, aria: { 'aria-controls': id, 'aria-activedescendant': `${id}-${position}` } }
}
