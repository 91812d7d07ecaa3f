/** As long as GTK's carets blink. */
const BLINK_MS = 10_000

/** Stills the caret once the user has paused. Its blinking is nearly all that an idle window would draw. */
export function restCaretWhenIdle(): void {
  const { style } = document.documentElement
  let timer: number | undefined
  function wake(): void {
    style.removeProperty('caret-animation')
    window.clearTimeout(timer)
    timer = window.setTimeout(() => style.setProperty('caret-animation', 'manual'), BLINK_MS)
  }
  for (const type of ['keydown', 'input', 'pointerdown', 'focus'])
    window.addEventListener(type, wake, { capture: true })
}
