import type { Figure } from '../support/figures.ts'
import type { BenchOptions } from '../support/suite.ts'
import { measureChats, measureHugeMessage } from './chats.ts'
import { measureDocuments } from './documents.ts'
import { measureEngine } from './engine.ts'
import { measureInstall } from './install.ts'
import { measureChatImport } from './chat-import.ts'
import { measureMcp } from './mcp.ts'
import { measurePlugins } from './plugins.ts'
import { measureRoutines } from './routines.ts'
import { measureSkills } from './skills.ts'
import { measureSubagents } from './subagents.ts'
import { measureTools } from './tools.ts'
import { measureUndo } from './undo.ts'
import { measureHugeDiff, measureVersions } from './versions.ts'

/** The built library, the CLI and HTTP, at a heavy user's size and at several times that. */
export async function* measureScale({ corpus, runs, shrink }: BenchOptions): AsyncGenerator<Figure> {
  if (corpus) yield* measureSkills({ count: 300, corpus }, runs)
  for (const count of [10_000, 40_000]) yield* measureSkills({ count: count / shrink }, runs)
  for (const count of [1, 300 / shrink]) yield* measureInstall({ count, corpus })
  yield* measurePlugins(runs)
  yield* measureChats([100_000 / shrink, 1_000_000 / shrink], runs)
  for (const megabytes of [20, 200]) yield* measureChatImport(megabytes / shrink)
  yield* measureHugeMessage(5 / shrink)
  for (const count of [1000, 10_000]) yield* measureVersions(count / shrink, 1000 / shrink, runs)
  yield* measureHugeDiff(50_000 / shrink)
  yield* measureTools(200 / shrink, runs)
  for (const rows of [1000, 10_000]) yield* measureDocuments(rows / shrink)
  for (const count of [100, 1000]) yield* measureRoutines(count / shrink, runs)
  yield* measureSubagents([4, 40], runs)
  yield* measureMcp(runs)
  for (const count of [10_000, 100_000]) yield* measureUndo(count / shrink, runs)
  yield* measureEngine(10_000 / shrink)
}
