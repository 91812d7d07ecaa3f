import type { ChatAccess } from '../tools/deps.ts'

export interface LocalApi {
  /** Starts the server if need be, and gives its address. */
  serve(port: number): Promise<string>
  /** Starts the server if need be. The token can read and propose, never approve. */
  accessFor(chat: { chatId: string; agentId: string }): Promise<ChatAccess>
  /** The "Local API" section of the prompt, for a chat that has the shell. */
  promptSection(agentId: string): string
}
