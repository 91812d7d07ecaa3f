import type { LlamaContext, LlamaContextSequence, Token } from 'node-llama-cpp'
import pLimit from 'p-limit'
import { totalMemory } from '../memory.ts'

/** Two, so that a chat keeps its cache while another chat or a routine works. */
const MAX_CHAT_SLOTS = 2
/** A chat's cache of fewer tokens is quickly read again, and is not worth a second window's memory. */
const WORTH_KEEPING = 2048
/** A second window only saves time, so the engine takes no more of the computer's memory than this for it. */
const MEMORY_SHARE = 0.5
/** The library takes up to three checkpoints for a request. Each holds all of a model's recurrent state. */
const KEPT_CHECKPOINTS = 2
const CHECKPOINTS = { max: KEPT_CHECKPOINTS * 3 + 1, interval: false } as const

/** A context of the model, which holds the tokens of the last request that ran in it. */
export interface Slot {
  sequence: LlamaContextSequence
  chatKey?: string
  /** The lengths to which a model that needs checkpoints can be wound back, in rising order. */
  checkpoints: number[]
}

export interface Need {
  /** None for a subagent, so that however many there are, they leave their parent's cache alone. */
  chatKey: string | undefined
  tokens: Token[]
  /** With the longest reply. */
  size: number
}

export interface Slots {
  /** Runs requests one at a time for chats, and one at a time beside them for everything else. */
  use<Result>(need: Need, work: (slot: Slot) => Promise<Result>): Promise<Result>
}

export async function takeCheckpoint(slot: Slot): Promise<void> {
  await slot.sequence.takeCheckpoint()
  slot.checkpoints = [...new Set([...slot.checkpoints, slot.sequence.nextTokenIndex])].slice(-KEPT_CHECKPOINTS)
}

export function createSlots(first: LlamaContext): Slots {
  const { model, contextSize: window } = first
  const slotOf = (context: LlamaContext): Slot => ({
    sequence: context.getSequence({ checkpoints: CHECKPOINTS }),
    checkpoints: [],
  })
  /** The least recently used comes first. */
  const chats: [Slot, ...Slot[]] = [slotOf(first)]
  let side: Slot | undefined
  const [inChatQueue, inSideQueue] = [pLimit(1), pLimit(1)]

  async function slotIfMemoryAllows(contextSize: number): Promise<Slot | undefined> {
    try {
      return slotOf(await model.createContext({ contextSize: { min: contextSize, max: contextSize } }))
    } catch {
      return undefined
    }
  }

  function hasRoomForWindow(): boolean {
    const { cpuRam } = model.fileInsights.estimateContextResourceRequirements({
      contextSize: window,
      modelGpuLayers: model.gpuLayers,
    })
    return process.memoryUsage.rss() + cpuRam <= totalMemory() * MEMORY_SHARE
  }

  async function chatSlot({ chatKey, tokens }: Need): Promise<Slot> {
    const loss = ({ sequence }: Slot): number =>
      sequence.nextTokenIndex - sequence.compareContextTokens(tokens).firstDifferentIndex
    const slot =
      chats.find((each) => each.chatKey === chatKey) ??
      chats.find((each) => loss(each) < WORTH_KEEPING) ??
      (chats.length < MAX_CHAT_SLOTS && hasRoomForWindow() ? await slotIfMemoryAllows(window) : undefined) ??
      chats[0]
    if (chats.includes(slot)) chats.splice(chats.indexOf(slot), 1)
    chats.push(slot)
    return Object.assign(slot, { chatKey })
  }

  /** Only as large as its requests need: most are titles. */
  async function sideSlot({ size }: Need): Promise<Slot | undefined> {
    if (side && side.sequence.contextSize >= Math.min(size, window)) return side
    await side?.sequence.context.dispose()
    side = await slotIfMemoryAllows(Math.min(2 ** Math.ceil(Math.log2(size)), window))
    return side
  }

  return {
    use(need, work) {
      const asChat = (): ReturnType<typeof work> => inChatQueue(async () => work(await chatSlot(need)))
      if (need.chatKey !== undefined) return asChat()
      return inSideQueue(async () => {
        const slot = await sideSlot(need)
        return slot ? work(slot) : asChat()
      })
    },
  }
}
