import { type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { COMMAND_LIST, type CommandId } from '../../shared/commands.ts'
import { shortcutOf } from '../lib/commands.ts'
import { isComposing } from '../lib/keyboard.ts'
import { reveal } from '../lib/reveal.ts'
import { Dialog } from '../ui/dialog.tsx'
import { TextInput } from '../ui/inputs.tsx'
import { Kbd } from '../ui/status.tsx'
import styles from './shell.module.css'

export function Palette({ close }: { close(id: CommandId | undefined): void }): ReactNode {
  const { t } = useTranslation()
  const list = useId()
  const [{ query, position }, setState] = useState({ query: '', position: 0 })
  const words = query.toLowerCase().split(/\s+/)
  const matches = COMMAND_LIST.filter(({ id }) => {
    // English names work in any language.
    const names = `${t(`shell.commands.${id}`)} ${t(`shell.commands.${id}`, { lng: 'en' })}`.toLowerCase()
    return id !== 'palette' && words.every((word) => names.includes(word))
  })
  const current = matches[position]?.id

  function steer(event: KeyboardEvent): void {
    if (isComposing(event)) return
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key]
    if (step !== undefined) setState({ query, position: (position + step) % (matches.length || 1) })
    else if (event.key === 'Enter' && current) close(current)
    else return
    event.preventDefault()
  }

  return (
    <Dialog title={t('shell.commands.palette')} onClose={() => close(undefined)}>
      <TextInput
        role="combobox"
        aria-expanded
        aria-controls={list}
        aria-activedescendant={current && `${list}-${current}`}
        aria-label={t('shell.palettePlaceholder')}
        placeholder={t('shell.palettePlaceholder')}
        value={query}
        onChange={(event) => setState({ query: event.target.value, position: 0 })}
        onKeyDown={steer}
      />
      <div
        id={list}
        className={styles.palette}
        role="listbox"
        aria-label={t('shell.commands.palette')}
        data-empty={t('common.noMatches')}
      >
        {matches.map(({ id }) => (
          <div
            key={id}
            id={`${list}-${id}`}
            role="option"
            aria-selected={id === current}
            ref={id === current ? reveal : undefined}
            onClick={() => close(id)}
          >
            {t(`shell.commands.${id}`)}
            {shortcutOf(id) && <Kbd>{shortcutOf(id)}</Kbd>}
          </div>
        ))}
      </div>
    </Dialog>
  )
}
