import { basename, dirname, join } from 'node:path'
import { stringOf } from '../../loose.ts'
import { childrenOf, hasAny, type Product } from '../home.ts'
import { collectSkills } from '../installables.ts'

const rootOf = (folder: string): string => dirname(dirname(folder))

export const desireCore: Product = {
  name: 'DesireCore',
  usualFolders: ({ userHome }) => childrenOf(join(userHome, '.desirecore/agents')).filter(desireCore.owns),
  // An agent of Prentice has the same files, but another home.
  owns: (folder) =>
    hasAny(folder, 'agent.json') && (basename(rootOf(folder)) === '.desirecore' || hasAny(rootOf(folder), 'users')),
  async read(folder, collect) {
    const at = (path: string): string => join(folder, path)
    const { name, mcp_servers } = await collect.config(at('agent.json'))
    collect.agentName = stringOf(name)
    await collect.persona(at('persona.md'))
    await collect.rules(at('principles.md'))
    await collect.memories(at('memory'), '')
    // What it knows of its user lies outside the agent.
    for (const user of childrenOf(join(rootOf(folder), 'users'))) {
      for (const file of ['profile.md', 'preferences.md'])
        await collect.memory(join(user, file), `${basename(user)}/${file}`)
      await collect.memories(join(user, 'agents', basename(folder), 'memory'), basename(user))
    }
    await collectSkills(collect, at('skills'))
    collect.servers(mcp_servers)
    collect.leaveFiles('unknownFormat', ...childrenOf(at('schedules')))
    collect.leaveFiles('heartbeat', at('heartbeat'))
  },
}
