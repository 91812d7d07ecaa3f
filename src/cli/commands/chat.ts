import { isatty } from 'node:tty'
import type { Command } from 'commander'
import { actionsOf } from '../action.ts'
import { countUpTo } from '../count.ts'

const MAX_CHATS = 100_000
const MAX_HITS = 1000

const run = actionsOf(() => import('../chat/sessions.ts'))

export function addChatCommands(program: Command): void {
  const withChatOptions = (command: Command) =>
    command
      .option('--session <id>', 'continue this chat, or start it')
      .option('--effort <level>', 'how long the model reasons in this chat: off, low, medium, high, max or default')
      .option('--allow <tools>', 'approve tools in advance: any of files,shell,web,mcp', (tools, earlier?: string) =>
        earlier ? `${earlier},${tools}` : tools,
      )

  withChatOptions(program.command('run'))
    .description('run one turn; slash commands work')
    .argument('[prompt...]', 'what to ask; - reads it from stdin')
    .option('--attach <file...>', 'files to send with it: images, text, PDF, Office files or e-mail')
    .action(actionsOf(() => import('../chat/run.ts'))('run'))

  withChatOptions(program.command('chat'))
    .description('chat in the terminal')
    .action(actionsOf(() => import('../chat/chat.ts'))('chat', { watch: isatty(0) }))

  const sessions = program.command('sessions').description('list, search, export and delete chats')
  sessions
    .command('list')
    .description('list the chats, most recent first')
    .option('--limit <count>', 'at most this many', countUpTo(MAX_CHATS), MAX_CHATS)
    .action(run('list'))
  sessions
    .command('search')
    .description('find the messages that hold every word, in all chats')
    .argument('<query...>')
    .option('--limit <count>', 'at most this many', countUpTo(MAX_HITS))
    .action(run('search'))
  sessions
    .command('recall')
    .description("rank an agent's chats by how well they answer a question, as its search_chats does")
    .argument('<question...>', '- reads one question a line, and prints one JSON array a line')
    .option('--limit <count>', 'at most this many chats', countUpTo(MAX_HITS))
    .action(actionsOf(() => import('../chat/recall.ts'))('recall'))
  sessions
    .command('private')
    .description('keep a chat from being found by the agent in other chats')
    .argument('<id>')
    .option('--off', 'let it be found again')
    .action(run('setPrivate'))
  sessions
    .command('export')
    .description('print a chat as Markdown or, with --json, every permanent message')
    .argument('<id>')
    .action(run('exportChat'))
  sessions
    .command('changes')
    .description('list the files that each turn of a chat changed')
    .argument('<id>')
    .option('--diff', 'with their diffs')
    .action(actionsOf(() => import('../chat/changes.ts'))('listChanges'))
  sessions
    .command('delete')
    .description('delete a chat; it can be restored for 30 days')
    .argument('<id>')
    .action(run('deleteChat'))
  sessions.command('restore').description('bring back a deleted chat').argument('<id>').action(run('restoreChat'))
}
