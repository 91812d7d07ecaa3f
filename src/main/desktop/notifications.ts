import { Notification } from 'electron'
import { escapeText } from 'entities/escape'
import type { RoutineNotice } from '../../shared/contract/routines.ts'
import type { Desktop } from './desktop.ts'

const KEPT = 100
/** A notification that has been collected hears no click. */
let shown: Notification[] = []

/** A click opens its chat, or else the Routines screen. */
export function notify(desktop: Desktop, { title, body, chatId }: RoutineNotice): void {
  // Linux desktops read the body as markup, and drop what looks like a tag.
  const text = process.platform === 'linux' ? escapeText(body.replaceAll('\u00a0', ' ')) : body
  const notification = new Notification({ title, body: text }).on('click', () =>
    desktop.showWith(
      chatId ? { type: 'desktop.openChat', payload: { chatId } } : { type: 'desktop.command', payload: 'showRoutines' },
    ),
  )
  shown = [...shown.slice(1 - KEPT), notification]
  notification.show()
}
