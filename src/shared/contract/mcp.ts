import { z } from 'zod'
import { method } from './method.ts'

/** A server's prompt, as a slash command. */
export interface McpPrompt {
  /** `server:prompt` */
  name: string
  usage: string
  description: string
}

const agentId = z.string().min(1)
const server = z.object({ agentId, name: z.string() })

/** Part of the `tools` domain. */
export const mcpMethods = {
  /** Gives the page on which the user signs in. A sign-in that was started for this server before is cancelled. */
  startMcpSignIn: method(() => server).returns<{ link: string }>(),
  /** Resolves once the browser has come back and the tokens are stored. */
  awaitMcpSignIn: method(() => server).returns<void>(),
  cancelMcpSignIn: method(() => server).returns<void>(),
  signOutOfMcpServer: method(() => server).returns<void>(),
  /** The prompts that begin with `text`, of servers that have run. A text such as `server:` starts that server. */
  mcpPrompts: method(() => z.object({ agentId, text: z.string() })).returns<McpPrompt[]>(),
}
