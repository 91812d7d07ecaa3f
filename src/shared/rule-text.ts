import type { Rule } from './contract/tools.ts'
import { EVERY_COMMAND, PACKAGE_REGISTRIES, PUBLIC_PAGES } from './contract/names.ts'

type GroupName = `tools.covers.${'everyCommand' | 'registries' | 'publicPages'}`

const NAMES: Record<string, GroupName> = {
  [`commands ${EVERY_COMMAND}`]: 'tools.covers.everyCommand',
  [`hosts ${PACKAGE_REGISTRIES}`]: 'tools.covers.registries',
  [`hosts ${PUBLIC_PAGES}`]: 'tools.covers.publicPages',
}

/** The key of the words for a rule whose value stands for a whole group. */
export function groupNameOf({ kind, value }: Rule): GroupName | undefined {
  return NAMES[`${kind} ${value}`]
}
