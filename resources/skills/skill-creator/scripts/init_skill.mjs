#!/usr/bin/env node
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { draftSkill, LONGEST, NEW_SKILLS_FOLDER } from './scaffold.mjs'

const USAGE = 'Usage: node init_skill.mjs <name> <description> [--path <folder of skills>]'
const RULES = {
  name: `A name has at most ${LONGEST.name} lower-case letters, digits and single inner hyphens.`,
  description: `Give a description of at most ${LONGEST.description} characters.`,
}

try {
  const options = { path: { type: 'string', default: NEW_SKILLS_FOLDER } }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  const [name = '', ...words] = positionals
  const draft = draftSkill({ name, description: words.join(' ') })
  if (draft.bad) throw new Error(`${RULES[draft.bad]}\n${USAGE}`)
  const file = resolve(values.path, name, 'SKILL.md')
  if (existsSync(file)) throw new Error(`${file} exists already. Edit it, or choose another name.`)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, draft.text, { flag: 'wx' })
  console.log(`Created ${file}`)
} catch (error) {
  console.error(error.message)
  process.exitCode = 1
}
