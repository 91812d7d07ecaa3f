import { messageOf } from '../../shared/errors.ts'
import type { Tool } from '../base/tool.ts'
import type { ToolsDeps } from './deps.ts'

/** Takes keys out of whatever a tool returns or throws, whoever calls it. */
export function keepingSecrets({ secrets }: Pick<ToolsDeps, 'secrets'>, tool: Tool): Tool {
  return {
    ...tool,
    async run(args, context) {
      try {
        const result = await tool.run(args, context)
        return { ...result, text: secrets.redact(result.text) }
      } catch (error) {
        const message = secrets.redact(messageOf(error))
        throw message === messageOf(error) ? error : new Error(message)
      }
    },
  }
}
