import { fromRuntime, need } from '../base/needs.ts'
import type { Chats } from '../chat/service.ts'

export const PREVIEWS_NEEDS = {
  ...fromRuntime('home', 'userHome'),
  chats: need<Pick<Chats, 'hub'>>(),
}
export type PreviewsDeps = typeof PREVIEWS_NEEDS
