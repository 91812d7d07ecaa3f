import { Command } from 'commander'
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { addAgentCommands } from './commands/agent.ts'
import { addChatCommands } from './commands/chat.ts'
import { addEvidenceCommands } from './commands/evidence.ts'
import { addImportCommand } from './commands/import.ts'
import { addMcpCommands } from './commands/mcp.ts'
import { addModelCommands } from './commands/models.ts'
import { addRoutineCommands } from './commands/routines.ts'
import { addSkillCommands } from './commands/skills.ts'
import { addSystemCommands } from './commands/system.ts'

// Compiling a schema's parser costs more than the one or two parses that a command makes.
z.config({ jitless: true })

const program = new Command('prentice')
  .description('An AI agent that you teach, and that cannot change behind your back.')
  .version(manifest.version)
  .option('--json', 'print results as JSON')
  .option('--agent <id>', 'the agent to use')
  .option('--cwd <dir>', 'the working folder (default: the current one)')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see how it is used.')

addChatCommands(program)
addSkillCommands(program)
const agent = program.command('agent').description('review, test and undo changes to the agent')
addAgentCommands(program, agent)
addEvidenceCommands(agent)
addImportCommand(program)
addMcpCommands(program)
addRoutineCommands(program)
addModelCommands(program)
addSystemCommands(program)

// A closed pipe, as in `prentice skills list 2>&1 | head`, is not a failure and must not cut the work short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
  })
}

void program.parseAsync()
