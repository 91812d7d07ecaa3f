import { useEffect } from 'react'
import { focusComposer } from '../chat/composer/keys.ts'
import { useNavigation } from '../lib/navigation.ts'

/**
 * Many buttons go, or are disabled, once they have done their work. If one had the keyboard's focus, this hands it to
 * the nearest thing that is left.
 */
export function useKeptFocus(): void {
  useEffect(() => {
    /** The control that has the keyboard's focus, and the elements around it, innermost first. */
    let trail: HTMLElement[] = []
    let frame = 0
    const listening = new AbortController()

    function remember(event: FocusEvent): void {
      const path = event.composedPath().filter((target) => target instanceof HTMLElement)
      trail = path[0]?.matches(':focus-visible') ? path : []
    }
    document.addEventListener('focusin', remember, listening)
    document.addEventListener('pointerdown', () => (trail = []), listening)

    // It tries again at each change, since the list that is to take the focus may still be loading.
    const changes = new MutationObserver(() => {
      const [control] = trail
      if (!control || (control.isConnected && !control.matches(':disabled'))) return
      // A frame later, since a dialog or a menu hands the focus back by itself.
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(() => refocus(trail.slice(1).filter(({ isConnected }) => isConnected)))
    })
    changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] })

    return () => {
      listening.abort()
      changes.disconnect()
      cancelAnimationFrame(frame)
    }
  }, [])
}

function refocus(around: HTMLElement[]): void {
  if (!document.activeElement?.matches('body, :disabled')) return
  const nearest = (selector: string): HTMLElement | undefined => around.find((element) => element.matches(selector))
  const last = (selector: string): HTMLElement | undefined =>
    [...document.querySelectorAll<HTMLElement>(selector)].at(-1)
  const isChat = useNavigation.getState().screen === 'chats'
  const target =
    last('[data-modal]') ??
    (isChat
      ? (nearest('[data-kind]')?.querySelector<HTMLElement>('button:enabled') ?? nearest('[role=log]'))
      : (nearest('[tabindex]') ?? last('aside [role=grid]')))
  if (target) target.focus({ preventScroll: true })
  else if (isChat) focusComposer()
}
