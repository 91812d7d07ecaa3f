import type { AgentVersion } from '../base/agent-version.ts'
import { firstFew } from '../text/first-few.ts'
import { clipToTokens, estimateTokens } from '../text/tokens.ts'
import { CONFIG, PERSONA, PRINCIPLES } from './paths.ts'

const SHOWN_TOKENS = 3000
export const MAX_LISTED_PATHS = 40

/** What the model sees before it changes the agent. Files are shown whole or not at all, but for the main three. */
export async function currentFiles(agent: AgentVersion): Promise<string> {
  const block = (path: string, text: string): string => `<file path="${path}">\n${text.trimEnd()}\n</file>`
  const clipped = (text: string): string => {
    const start = clipToTokens(text, SHOWN_TOKENS)
    return start === text ? text : `${start}\n[Cut short here. Change this file only with old_text and new_text.]`
  }
  const blocks = [
    block(PERSONA, clipped(agent.persona)),
    block(PRINCIPLES, clipped(agent.principles)),
    block(CONFIG, clipped((await agent.read(CONFIG)) ?? '{}')),
  ]
  const unshown: string[] = []
  let left = SHOWN_TOKENS
  for (const { path, text } of agent.memory) {
    const size = estimateTokens(block(path, text))
    if (size > left) unshown.push(path)
    else {
      blocks.push(block(path, text))
      left -= size
    }
  }
  const others = [
    ...unshown,
    ...(await agent.list('checks')),
    ...(await agent.list('tools')),
    ...(await agent.list('skills')),
  ]
  if (others.length > 0)
    blocks.push(
      `Not shown, so do not overwrite them unread (append is safe, and recall finds a fact's line): ${firstFew(others, MAX_LISTED_PATHS)}.`,
    )
  return blocks.join('\n\n')
}
