import { create } from 'zustand'
import { persist } from 'zustand/middleware'

/** Where each screen can stand. A screen keeps its place while another is shown, and across restarts. */
export interface Places {
  /** `messageId` asks the chat to jump to that message, and `match` to mark those words in it. */
  chats: { chatId?: string; messageId?: number; match?: string }
  skills: { name?: string; path?: string }
  /** `edit` asks the file's editor to take the focus, once. */
  agent: {
    agentId?: string
    tab?: string
    commit?: string
    path?: string
    proposalId?: string
    check?: string
    edit?: boolean
  }
  routines: { key?: string }
  settings: { section?: string; agentId?: string }
}

export type Screen = keyof Places

export const useNavigation = create<{ screen: Screen; places: Places }>()(
  persist(
    (): { screen: Screen; places: Places } => ({
      screen: 'chats',
      places: { chats: {}, skills: {}, agent: {}, routines: {}, settings: {} },
    }),
    {
      name: 'navigation',
      // What was stored may know fewer screens than there are.
      merge(stored, initial) {
        const known = stored as Partial<typeof initial> | undefined
        return { ...initial, ...known, places: { ...initial.places, ...known?.places } }
      },
    },
  ),
)

/** Shows a screen, at a new place if one is given. */
export function go<Target extends Screen>(screen: Target, place?: Places[Target]): void {
  useNavigation.setState(({ places }) => ({ screen, places: place ? { ...places, [screen]: place } : places }))
}

/** Moves a screen to a new place without showing it. */
export function setPlace<Target extends Screen>(screen: Target, place: Places[Target]): void {
  useNavigation.setState(({ places }) => ({ places: { ...places, [screen]: place } }))
}

export function usePlace<Target extends Screen>(screen: Target): Places[Target] {
  return useNavigation(({ places }) => places[screen])
}
