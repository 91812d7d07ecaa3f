import type { Figure } from '../support/figures.ts'
import type { BenchOptions, Suite } from '../support/suite.ts'
import { measureChats, measureHugeMessage } from './chats.ts'
import { measureDocuments } from './documents.ts'
import { measureEngine } from './engine.ts'
import { measureHistory } from './history.ts'
import { measureInstall } from './install.ts'
import { measureAgentImport, measureChatImport } from './moving-in.ts'
import { measureProject } from './project.ts'
import { measureRoutines } from './routines.ts'
import { measureSkills } from './skills.ts'
import { measureCalls, measureMcp, measureOutput, measureSubagents } from './tools.ts'
import { measureHugeDiff, measureVersions } from './versions.ts'
import { measureWeb } from './web.ts'

type Measure = (size: number, options: BenchOptions) => AsyncGenerator<Figure>

/** `--shrink` makes no size smaller than the first. */
function at(sizes: [number, ...number[]], measure: Measure): Suite {
  return async function* (options) {
    const shrunk = sizes.map((size) => Math.max(sizes[0], Math.ceil(size / options.shrink)))
    for (const size of new Set(shrunk)) yield* measure(size, options)
  }
}

/** Each feature at an everyday size, and at about ten times a heavy user's. */
export const SCALE_SUITES: Record<string, Suite> = {
  async *skills({ corpus, runs, shrink }) {
    yield* measureSkills({ count: 300, corpus }, runs)
    for (const count of [10_000, 40_000]) yield* measureSkills({ count: count / shrink }, runs)
  },
  installs: at([10, 500], (count) => measureInstall(count)),
  chats: at([10_000, 1_000_000], (count, { seeds }) => measureChats(count, seeds)),
  history: at([100, 10_000], measureHistory),
  async *versions({ runs, shrink }) {
    for (const count of [1000, 10_000]) yield* measureVersions(count / shrink, 1000 / shrink, runs)
  },
  project: at([500, 50_000], measureProject),
  documents: at([100, 10_000], measureDocuments),
  calls: measureCalls,
  commands: at([10, 200_000], measureOutput),
  web: at([100, 5000], measureWeb),
  mcp: at([100, 1500], measureMcp),
  subagents: at([4, 100], measureSubagents),
  routines: at([10, 1000], measureRoutines),
  'chat-import': at([1, 50], measureChatImport),
  'agent-import': at([100, 10_000], measureAgentImport),
  async *extremes({ shrink }) {
    yield* measureHugeMessage(5 / shrink)
    yield* measureHugeDiff(50_000 / shrink)
    yield* measureEngine(10_000 / shrink)
  },
}
