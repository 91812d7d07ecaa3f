import { messageOf } from '../../shared/errors.ts'
import type { Tool } from '../base/tool.ts'
import { REDACTED } from '../text/redact.ts'
import type { ToolsDeps } from './deps.ts'

/** Takes keys out of whatever a tool returns or throws, and keeps the marks left in their place out of files. */
export function keepingSecrets({ secrets }: Pick<ToolsDeps, 'secrets'>, tool: Tool): Tool {
  return {
    ...tool,
    async run(args, context) {
      const { chatId } = context
      if (tool.writes && JSON.stringify(args ?? '').includes(REDACTED) && secrets.hasRedactedFor(chatId)) {
        throw new Error(
          `Nothing was done. In this chat ${REDACTED} stands for a secret that is hidden from you, and writing the mark would lose it. Use edit_file on the text around it, or copy the file with a command.`,
        )
      }
      await secrets.unlock()
      try {
        const result = await tool.run(args, context)
        return { ...result, text: secrets.redactFor(chatId, result.text) }
      } catch (error) {
        const message = secrets.redactFor(chatId, messageOf(error))
        throw message === messageOf(error) ? error : new Error(message)
      }
    },
  }
}
