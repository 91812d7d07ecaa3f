import type { KeyboardEvent } from 'react'
import { runCommand } from '../../lib/commands.ts'
import { isComposing } from '../../lib/keyboard.ts'

/** Enter sends, unless it makes a new line or chooses characters in an input method. */
export function isSendKey(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !event.altKey && !isComposing(event)
}

export function focusComposer(): void {
  runCommand('focusComposer')
}
