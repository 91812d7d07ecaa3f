import { type RefObject, useEffect, useEffectEvent, useRef, useState } from 'react'

const AT_END_PX = 24
const UPWARD_KEYS = ['ArrowUp', 'PageUp', 'Home']

export interface Follow {
  /** Whether the view stays at the end as the content grows. */
  following: boolean
  follow(on: boolean): void
  /** Leaves the end, and does not count reaching it as coming back until the user scrolls. */
  stayAway(): void
}

/** Keeps a scrolling element at its end until the user moves away, and again once they come back. */
export function useFollow(
  scroller: RefObject<HTMLElement | null>,
  { initially, possible }: { initially: boolean; possible: boolean },
): Follow {
  const [following, setFollowing] = useState(initially)
  const isOn = useRef(initially)
  const staysAway = useRef(false)
  const [follow] = useState(() => (on: boolean): void => {
    isOn.current = on
    if (on) staysAway.current = false
    setFollowing(on)
    if (on) scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
  })
  const [stayAway] = useState(() => (): void => {
    follow(false)
    staysAway.current = true
  })

  // The end of a page in the middle of the chat is not the end.
  const arrive = useEffectEvent(() => follow(possible && !staysAway.current))

  useEffect(() => {
    const element = scroller.current
    if (!element) return
    const listening = new AbortController()
    const options = { signal: listening.signal, passive: true }
    const distance = (): number => element.scrollHeight - element.clientHeight - element.scrollTop
    let last = { top: element.scrollTop, height: element.scrollHeight }
    let held = false
    let unfolding = false

    // Measuring rows moves the view too, so while the height changes only the user's own input counts as leaving.
    function scrolled(): void {
      if (!element) return
      const now = { top: element.scrollTop, height: element.scrollHeight }
      const wentUp = now.top < last.top && distance() > 1 && (held || now.height === last.height)
      if (wentUp) follow(false)
      else if (now.top > last.top && distance() <= AT_END_PX && !isOn.current) arrive()
      last = now
    }
    // A passive listener may run after the scroll, so the position says nothing here.
    const leave = (): void => follow(isOn.current && element.scrollHeight <= element.clientHeight)
    for (const input of ['wheel', 'keydown', 'pointerdown']) {
      element.addEventListener(input, () => (staysAway.current = false), options)
    }
    element.addEventListener('scroll', scrolled, options)
    element.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && leave(), options)
    element.addEventListener('keydown', ({ key }) => UPWARD_KEYS.includes(key) && leave(), options)
    element.addEventListener('pointerdown', () => (held = true), options)
    window.addEventListener('pointerup', () => (held = false), options)
    // What the user unfolds stays where they clicked it.
    element.addEventListener(
      'click',
      ({ target }) => (unfolding = !!(target as Element).closest('[data-fold]')),
      options,
    )

    let measured = 0
    const sizes = new ResizeObserver(() => {
      if (unfolding && distance() > AT_END_PX) follow(false)
      else if (isOn.current) follow(true)
      // A new branch is shorter than the old one, and leaves the view at its end.
      else if (element.scrollHeight < measured && distance() <= 1) arrive()
      measured = element.scrollHeight
      unfolding = false
    })
    for (const watched of [element, ...element.children]) sizes.observe(watched)
    return () => {
      listening.abort()
      sizes.disconnect()
    }
  }, [scroller, follow])

  return { following, follow, stayAway }
}
