import { PLUGIN_PARTS, type PluginSummary } from '../../shared/contract/plugins.ts'
import type { Invocation } from '../action.ts'
import { printable, type Terminal } from '../terminal.ts'

/** What a plugin brings and what is left out, or why it cannot be used. */
export function pluginLines({ t, say }: Terminal, name: string, { parts, leftOut, whyNot }: PluginSummary): string[] {
  const brought = PLUGIN_PARTS.filter((part) => parts[part].length > 0).map(
    (part) => `${t(`plugins.parts.${part}`)}: ${parts[part].join(', ')}`,
  )
  const lines = whyNot
    ? [say(whyNot)]
    : [...brought, ...leftOut.map((part) => `${t('plugins.leftOut.title')}: ${say(part)}`)]
  return [name, ...lines.map((line) => `  ${line}`)].map((line) => printable(line))
}

export async function list({ app, terminal, agentId, options }: Invocation): Promise<void> {
  const plugins = await app.api.skills.plugins({ agentId })
  terminal.result(plugins, () => plugins.flatMap((plugin) => pluginLines(terminal, plugin.name, plugin)).join('\n'))
  if (plugins.length === 0 && !options.json) terminal.notice(terminal.t('plugins.none'))
}
