/** Long enough for a dialog or a menu that has closed to hand the focus back itself. */
const SETTLE_MS = 100

let usesKeyboard = false
/** The element that last had the focus, and those around it, innermost first. */
let trail: EventTarget[] = []
window.addEventListener('keydown', () => (usesKeyboard = true), { capture: true })
window.addEventListener('pointerdown', () => (usesKeyboard = false), { capture: true })
window.addEventListener('focusin', (event) => (trail = event.composedPath()))

const canTakeFocus = (target: EventTarget): target is HTMLElement =>
  target instanceof HTMLElement && target.isConnected && target.matches('[tabindex]:not(:disabled)')

function refocus(): void {
  if (!usesKeyboard || document.activeElement !== document.body) return
  const last = (selector: string): HTMLElement | undefined =>
    [...document.querySelectorAll<HTMLElement>(selector)].at(-1)
  const target = trail.find(canTakeFocus) ?? last('[data-modal]') ?? last('aside [role=grid]') ?? last('aside :checked')
  target?.focus({ preventScroll: true })
}

/**
 * When the control that a keyboard user pressed goes away, moves the focus to the page or dialog that held it, or else
 * to the screen's list. Never to a button, which a second Enter would press. Returns the function that ends this.
 */
export function keepFocus(): () => void {
  let timer: number | undefined
  const observer = new MutationObserver(() => {
    window.clearTimeout(timer)
    timer = window.setTimeout(refocus, SETTLE_MS)
  })
  observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] })
  return () => {
    observer.disconnect()
    window.clearTimeout(timer)
  }
}
