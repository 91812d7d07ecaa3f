import clsx from 'clsx'
import type { KeyboardEvent, PointerEvent, ReactNode } from 'react'
import styles from './split-view.module.css'

const STEP_PX = 16

interface ResizeHandleProps {
  label: string
  /** Where the pane is: at the left end of the handle's parent, or the parent itself, to the handle's right. */
  side: 'left' | 'right'
  width: number
  limits: { min: number; max: number }
  className?: string
  onResize(width: number): void
}

export function ResizeHandle({ label, side, width, limits, className, onResize }: ResizeHandleProps): ReactNode {
  const resize = (to: number): void => onResize(Math.round(Math.min(limits.max, Math.max(limits.min, to))))

  function drag({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void {
    const parent = currentTarget.parentElement?.getBoundingClientRect()
    if (!parent || !currentTarget.hasPointerCapture(pointerId)) return
    resize(side === 'left' ? clientX - parent.left : parent.right - clientX)
  }
  function nudge({ currentTarget, key }: KeyboardEvent<HTMLElement>): void {
    // A small window shows a pane narrower than its set width.
    const shown = Math.min(width, currentTarget.parentElement?.offsetWidth ?? width)
    const step = side === 'left' ? STEP_PX : -STEP_PX
    if (key === 'ArrowLeft') resize(shown - step)
    if (key === 'ArrowRight') resize(shown + step)
  }

  return (
    <div
      className={clsx(styles.handle, className)}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={limits.min}
      aria-valuemax={limits.max}
      onPointerDown={(event) => {
        event.preventDefault()
        event.currentTarget.setPointerCapture(event.pointerId)
      }}
      onPointerMove={drag}
      onKeyDown={nudge}
    />
  )
}
