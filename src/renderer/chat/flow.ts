// What only a chat with messages needs. It brings Markdown and diffs with it, so it is loaded apart from the screen.
import { splitBlocks } from '../ui/markdown/blocks.ts'
import { parseBlock } from '../ui/markdown/parse.ts'

export { OpenQuestion } from './question.tsx'
export { SubagentBar } from './subagent-bar.tsx'
export { OpenTodos } from './todos.tsx'
export { Transcript } from './transcript/transcript.tsx'

// The parser's patterns are compiled on first use, for Latin and for wider text apart. That must not hold up a reply.
const SAMPLE = '# a\n\nb\n\n- **c** *d* _e_ `f` [g](h)\n\n| i |\n|-|\n| j |\n\n```\nk\n```'
for (const sample of [SAMPLE, SAMPLE.replace(/[a-k]/g, '字')]) {
  requestIdleCallback(() => splitBlocks(sample))
  requestIdleCallback(() => parseBlock(sample))
}
