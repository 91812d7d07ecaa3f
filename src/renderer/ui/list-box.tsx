import { type FocusEvent, type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId, useRef } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import styles from './list-box.module.css'

interface ListBoxProps<Item> {
  label: string
  items: readonly Item[]
  keyOf(item: Item): string
  selected: string | undefined
  onSelect(item: Item): void
  /** A heading to show above the first of each run of items. */
  groupOf?(item: Item): string
  /** Asks for the next page. */
  onNearEnd?(): void
  onKeyDown?(event: KeyboardEvent): void
  children(item: Item): ReactNode
}

const PAGE_STEP = 10
const NEAR_END_PX = 600

/** A list of any length that draws only the rows in view. Arrow keys move the selection. */
export function ListBox<Item>(props: ListBoxProps<Item>): ReactNode {
  const { label, items, keyOf, selected, onSelect, groupOf, onNearEnd, onKeyDown, children } = props
  const id = useId()
  const virtualizer = useRef<VirtualizerHandle>(null)
  const position = items.findIndex((item) => keyOf(item) === selected)

  const isListed = position >= 0
  function revealSelected(): void {
    if (isListed) virtualizer.current?.scrollToIndex(position, { align: 'nearest' })
  }
  const onSelected = useEffectEvent(revealSelected)
  useEffect(() => onSelected(), [selected, isListed])

  /** The selected row stands for the focus, so it must be in view after Down or Tab from the search box. */
  function showFocus({ relatedTarget, currentTarget }: FocusEvent): void {
    if (relatedTarget instanceof HTMLInputElement && currentTarget.matches(':focus-visible')) revealSelected()
  }

  function move(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return
    const targets: Record<string, number> = {
      ArrowDown: position + 1,
      ArrowUp: position - 1,
      PageDown: position + PAGE_STEP,
      PageUp: position - PAGE_STEP,
      Home: 0,
      End: items.length - 1,
    }
    const target = targets[event.key]
    if (target === undefined) return onKeyDown?.(event)
    event.preventDefault()
    const item = items[Math.min(items.length - 1, Math.max(0, target))]
    if (item !== undefined) onSelect(item)
  }

  function watchEnd(offset: number): void {
    const { scrollSize = 0, viewportSize = 0 } = virtualizer.current ?? {}
    if (scrollSize - viewportSize - offset < NEAR_END_PX) onNearEnd?.()
  }

  function headingAt(item: Item, index: number): string | undefined {
    const previous = items[index - 1]
    const group = groupOf?.(item)
    return previous !== undefined && groupOf?.(previous) === group ? undefined : group
  }

  // A grid rather than a listbox, since rows may hold buttons.
  return (
    <div
      className={styles.list}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={items.length}
      aria-activedescendant={position >= 0 ? `${id}-${position}` : undefined}
      onKeyDown={move}
      onFocus={showFocus}
    >
      <Virtualizer
        ref={virtualizer}
        data={items}
        keepMounted={position >= 0 ? [position] : undefined}
        onScroll={watchEnd}
      >
        {(item, index) => (
          <div key={keyOf(item)} className={styles.group} data-heading={headingAt(item, index)}>
            <div id={`${id}-${index}`} role="row" aria-rowindex={index + 1} aria-selected={index === position}>
              <div className={styles.row} role="gridcell" onClick={() => onSelect(item)}>
                {children(item)}
              </div>
            </div>
          </div>
        )}
      </Virtualizer>
    </div>
  )
}
