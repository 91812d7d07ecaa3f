import assert from 'node:assert/strict'
import type { ToolGroup } from '../../src/shared/contract/tools.ts'
import { type ScriptedReply, select } from '../../src/testing/model-server.ts'
import { milliseconds } from '../support/figures.ts'
import type { Stage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { CHAT_ROW, message, screen } from '../window/use.ts'
import type { Job } from './driver.ts'

const allow: ToolGroup[] = ['files', 'shell', 'web', 'mcp']
let chats = 0

interface Turn {
  /** Selected in an earlier turn. */
  skill: string
  /** The model's calls, one reply after another. It may also arrange what they need. */
  calls(round: number): ScriptedReply[]
  /** What one of the last two calls must tell the model. */
  result: RegExp
  limit?: number
}

export interface TurnJob extends Job {
  /** Of the latest round. */
  chatId: string
}

/** A whole turn, in a chat of its own that works in the stage's folder. */
export function turnJob({ api, model, cwd }: Stage, name: string, { skill, calls, result, limit }: Turn): TurnJob {
  const text = 'Go on.'
  const job: TurnJob = {
    name,
    limit,
    chatId: '',
    async before(round) {
      const chatId = (job.chatId = `job-${chats++}-chat`)
      await api.chats.create({ id: chatId, cwd })
      await api.chats.update({ chatId, title: chatId })
      model.queue(select(skill), `Ready in ${chatId}.`)
      await api.chats.run({ chatId, text: 'Get ready.', allow })
      model.queue(...calls(round), 'Finished.')
    },
    library: () => api.chats.run({ chatId: job.chatId, text, allow }),
    cli: () => ['run', text, '--session', job.chatId, '--allow', allow.join()],
    async window({ page, api: bridge }) {
      await timeSteps(page, screen('Chats'), [CHAT_ROW, job.chatId], message(`Ready in ${job.chatId}.`))
      // As the message box sends it, but with no question to answer.
      return milliseconds(async () => {
        await bridge.chats.send({ chatId: job.chatId, text, allow })
        await timeSteps(page, message('Finished.'))
      })
    },
    gives: /Finished\./,
    after: () => assert.match(JSON.stringify(model.requests.at(-1).messages.slice(-3)), result),
  }
  return job
}
