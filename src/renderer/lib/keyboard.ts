import type { KeyboardEvent } from 'react'

/** Whether a key belongs to an input method that is still choosing characters. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  // On macOS the Enter that ends a composition comes after it, and is marked only by this code.
  return nativeEvent.isComposing || nativeEvent.keyCode === 229
}
