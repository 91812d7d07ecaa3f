import { create } from 'zustand'
import { DEFAULT_AGENT } from '../../shared/contract/names.ts'
import { api } from '../lib/api.ts'
import { usePlace } from '../lib/navigation.ts'
import { useQuery } from '../lib/use-query.ts'

/** The agent and the working folder through which skills are seen. */
export interface Viewpoint {
  agentId: string
  cwd?: string
  /** The folder is a chat's scratch folder, whose name means nothing to the user. */
  isScratch?: boolean
}

/** One skill, by its folder. */
export interface SkillRef extends Viewpoint {
  skill: string
}

const useChosen = create<{ chatId?: string; viewpoint?: Viewpoint }>(() => ({}))

async function viewpointOfChat({ chatId }: { chatId: string | undefined }): Promise<Viewpoint> {
  const chat = chatId ? await api.chats.get({ chatId }).catch(() => undefined) : undefined
  return chat
    ? { agentId: chat.agentId, cwd: chat.cwd ?? chat.scratchDir, isScratch: !chat.cwd }
    : { agentId: DEFAULT_AGENT }
}

/** What the open chat sees. */
export function useChatViewpoint(): Viewpoint | undefined {
  return useQuery(viewpointOfChat, { chatId: usePlace('chats').chatId }).data
}

/** The screen shows what the open chat sees, until the owner picks another agent or folder. */
export function useViewpoint(): [Viewpoint | undefined, (viewpoint: Viewpoint) => void] {
  const { chatId } = usePlace('chats')
  const chosen = useChosen((state) => (state.chatId === chatId ? state.viewpoint : undefined))
  const ofChat = useChatViewpoint()
  return [chosen ?? ofChat, (viewpoint) => useChosen.setState({ chatId, viewpoint })]
}
