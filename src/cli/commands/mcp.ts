import type { Command } from 'commander'
import { actionsOf, YES } from '../action.ts'

const run = actionsOf(() => import('../mcp/manage.ts'))

export function addMcpCommands(program: Command): void {
  const mcp = program.command('mcp').description('add, test and sign in to MCP servers')
  mcp.command('list').description('list the agent’s servers').action(run('list'))
  mcp
    .command('add')
    .description('review and add the servers in a config')
    .argument('<file>', 'a JSON file with "mcpServers" in it')
    .option(...YES)
    .action(run('add'))
  mcp.command('remove').description('remove a server, and its sign-in').argument('<name>').action(run('remove'))
  mcp.command('test').description('start a server and list its tools').argument('<name>').action(run('test'))
  mcp.command('login').description('sign in to a server in your browser').argument('<name>').action(run('login'))
  mcp.command('logout').description('delete a server’s tokens').argument('<name>').action(run('logout'))
}
