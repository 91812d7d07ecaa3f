import { create } from 'zustand'
import type { Hit } from './view.ts'

/** Where the reader was in each chat that they left, unless that was its end. */
export const useLeftOff = create<Record<string, Hit | undefined>>(() => ({}))
