import { projectRoot } from '../../scripts/run-script.ts'
import { type Figure, figureOf } from '../support/figures.ts'
import type { Stage } from '../support/stage.ts'
import { timeLaunch } from '../window/launch-time.ts'
import { CHAT_ROW, COMPOSER } from '../window/use.ts'

const LAUNCHES = 3

/** For a home that has chats, and whose window was last closed on them. */
export async function measureLaunch(stage: Stage, size: string): Promise<Figure> {
  const times: number[] = []
  while (times.length < LAUNCHES) times.push(await timeLaunch(stage, projectRoot, [COMPOSER, CHAT_ROW]))
  return figureOf(`Launch to a usable window, ${size}`, 'ms', times)
}
