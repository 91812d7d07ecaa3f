import { fail } from '../../../shared/errors.ts'
import { groupNameOf } from '../../../shared/rule-text.ts'
import type { CommandContext } from './command.ts'

/** `/allowed`: lists what was allowed for this chat. With `withdraw` and a number or `all`, first takes that back. */
export function showGrants({ conversation, args, t, print }: CommandContext): void {
  const { chatGrants } = conversation.deps.tools
  const { chatId } = conversation
  if (args) {
    const which = /^withdraw\s+(\d+|all)$/i.exec(args)?.[1]?.toLowerCase()
    const unwanted = chatGrants.of(chatId).filter((_, index) => which === 'all' || Number(which) === index + 1)
    if (!unwanted.length && which !== 'all') throw fail('invalid', 'tools.grants.usage')
    for (const rule of unwanted) chatGrants.withdraw(chatId, rule)
  }
  const lines = chatGrants.of(chatId).map(({ kind, value, folder }, index) => {
    const group = groupNameOf({ kind, value })
    const what = group ? t(group) : `${t(`tools.settings.kinds.${kind}`)}: ${value}`
    const where = folder ? t('tools.settings.inFolder', { folder }) : t('tools.grants.inScratch')
    return `${index + 1}. ${what} (${where})`
  })
  print(lines.length ? [...lines, t('tools.grants.usage')].join('\n') : t('tools.grants.none'))
}
