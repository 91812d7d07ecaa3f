import { cpSync, globSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { counted } from '../support/figures.ts'
import { writeSkills } from '../support/generated-text.ts'

/** With a corpus, the skills are an even sample of it. */
export interface SkillSet {
  count: number
  corpus?: string
}

/** Returns what a figure calls them. */
export function placeSkills(root: string, { count, corpus }: SkillSet): string {
  if (corpus) copySample(corpus, root, count)
  else writeSkills(root, count)
  return counted(count, `${corpus ? 'real ' : ''}${count === 1 ? 'skill' : 'skills'}`)
}

function copySample(corpus: string, root: string, count: number): void {
  const files = globSync('**/SKILL.md', { cwd: corpus }).toSorted()
  for (let index = 0; index < count; index++) {
    const folder = dirname(files[Math.floor((index * files.length) / count)] ?? '')
    cpSync(join(corpus, folder), join(root, folder), { recursive: true })
  }
}
