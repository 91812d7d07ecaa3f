import { useEffect } from 'react'
import { focusComposer } from './composer/keys.ts'

interface Place {
  control: Element
  row: Element | null
  transcript: HTMLElement | null
}

/**
 * Many buttons go, or are disabled, once they have done their work. If one had the keyboard's focus, this hands it to
 * the button's row of the transcript, or else to the message box.
 */
export function useKeptFocus(): void {
  useEffect(() => {
    let place: Place | undefined
    let frame = 0
    const listening = new AbortController()

    function remember({ target: control }: FocusEvent): void {
      place =
        control instanceof Element && control.matches(':focus-visible')
          ? { control, row: control.closest('[data-kind]'), transcript: control.closest('[role=log]') }
          : undefined
    }
    document.addEventListener('focusin', remember, listening)
    document.addEventListener('pointerdown', () => (place = undefined), listening)

    const changes = new MutationObserver(() => {
      const lost = place
      if (!lost || (lost.control.isConnected && !lost.control.matches(':disabled'))) return
      place = undefined
      // A frame later, since a dialog or a menu hands the focus back by itself.
      frame = requestAnimationFrame(() => refocus(lost))
    })
    changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] })

    return () => {
      listening.abort()
      changes.disconnect()
      cancelAnimationFrame(frame)
    }
  }, [])
}

function refocus({ row, transcript }: Place): void {
  if (!document.activeElement?.matches('body, :disabled') || document.querySelector('[data-modal]')) return
  const nearest = (row?.isConnected && row.querySelector<HTMLElement>('button:enabled')) || transcript
  if (nearest?.isConnected) nearest.focus({ preventScroll: true })
  else focusComposer()
}
