import type { Runtime } from '../base/runtime.ts'
import type { Chats } from '../chat/service.ts'

export interface PreviewsDeps extends Pick<Runtime, 'home' | 'userHome'> {
  readonly chats: Pick<Chats, 'hub'>
}
