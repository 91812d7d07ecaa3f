import { type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { COMMAND_LIST, COMMANDS, type CommandId } from '../../shared/commands.ts'
import type { SlashCommand } from '../../shared/contract/chats.ts'
import { api } from '../lib/api.ts'
import { canRun, shortcutOf } from '../lib/commands.ts'
import { isComposing } from '../lib/keyboard.ts'
import { useSay } from '../lib/language.ts'
import { reveal } from '../lib/reveal.ts'
import { useQuery } from '../lib/use-query.ts'
import { Dialog } from '../ui/dialog.tsx'
import { TextInput } from '../ui/inputs.tsx'
import overlay from '../ui/overlay.module.css'
import { Kbd } from '../ui/status.tsx'
import styles from './shell.module.css'

export interface PaletteEntry {
  id: CommandId
  slash?: SlashCommand
  label: string
  /** What gives the command without the palette. */
  keys?: string
}

/** The commands that have every word of the query: the menu's, then the slash commands that it lacks. */
function useMatches(query: string): PaletteEntry[] {
  const { t } = useTranslation()
  const say = useSay()
  const slashes = useQuery(api.chats.commands, undefined).data ?? []
  const slashOf = (id: CommandId): SlashCommand | undefined => slashes.find(({ name }) => name === id)
  const entries: PaletteEntry[] = [
    ...COMMAND_LIST.map(({ id }) => ({
      id,
      label: t(`shell.commands.${id}`),
      keys: slashOf(id) ? `/${id}` : shortcutOf(id),
    })),
    ...slashes
      .filter(({ name }) => !(name in COMMANDS))
      .map((slash) => ({
        id: 'focusComposer' as const,
        slash,
        label: say(slash.description),
        keys: `/${slash.name}`,
      })),
  ]
  const words = query.toLowerCase().split(/\s+/)
  return entries.filter(({ id, slash, label, keys }) => {
    const twin = slashOf(id)
    // English names work in any language.
    const english = slash ? keys : t(`shell.commands.${id}`, { lng: 'en' })
    const names = `${label} ${english} ${twin ? `${keys} ${say(twin.description)}` : ''}`.toLowerCase()
    return id !== 'palette' && words.every((word) => names.includes(word))
  })
}

export function Palette({ close }: { close(chosen: PaletteEntry | undefined): void }): ReactNode {
  const { t } = useTranslation()
  const list = useId()
  const [{ query, position }, setState] = useState({ query: '', position: 0 })
  const matches = useMatches(query)
  const usable = matches.filter(({ id }) => canRun(id))
  const current = usable[position]

  function steer(event: KeyboardEvent): void {
    if (isComposing(event)) return
    const step = { ArrowDown: 1, ArrowUp: usable.length - 1 }[event.key]
    if (step !== undefined) setState({ query, position: (position + step) % (usable.length || 1) })
    else if (event.key === 'Enter' && current) close(current)
    else return
    event.preventDefault()
  }

  return (
    <Dialog size="medium" title={t('shell.palette.title')} onClose={() => close(undefined)}>
      <TextInput
        role="combobox"
        aria-expanded
        aria-controls={list}
        aria-activedescendant={current && `${list}-${matches.indexOf(current)}`}
        aria-label={t('shell.palette.placeholder')}
        placeholder={t('shell.palette.placeholder')}
        value={query}
        onChange={(event) => setState({ query: event.target.value, position: 0 })}
        onKeyDown={steer}
      />
      <div
        id={list}
        className={styles.palette}
        role="listbox"
        aria-label={t('shell.palette.title')}
        data-empty={t('common.noMatches')}
        onMouseDown={(event) => event.preventDefault()}
      >
        {matches.map((entry, index) => (
          <div
            key={entry.slash?.name ?? `menu ${entry.id}`}
            id={`${list}-${index}`}
            className={overlay.item}
            role="option"
            aria-selected={entry === current}
            aria-disabled={!usable.includes(entry)}
            ref={entry === current ? reveal : undefined}
            onClick={() => usable.includes(entry) && close(entry)}
          >
            <span className="truncate">{entry.label}</span>
            {entry.keys && <Kbd>{entry.keys}</Kbd>}
          </div>
        ))}
      </div>
    </Dialog>
  )
}
