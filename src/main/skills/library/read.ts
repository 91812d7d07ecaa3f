import { basename } from 'node:path'
import { crc32 } from 'node:zlib'
import { createAnalyser } from '../../text/search-terms.ts'
import { brokenFacts } from '../format/facts.ts'
import { parseEntry } from '../format/prompt-file.ts'
import { readText } from '../format/read-text.ts'
import { type Entry, fileOf, type SkillFile } from './entry.ts'

const MAX_INDEXED_LENGTH = 100_000

/** A skill with the search terms of each of its fields, joined by spaces. */
export interface IndexRecord {
  entry: Entry
  name: string
  description: string
  body: string
}

export function createReader(): (file: SkillFile) => IndexRecord {
  const termsOf = createAnalyser()
  return (file) => {
    const folderName = basename(file.folder)
    const text = file.fault ?? readText(fileOf(file))
    const { facts, body } =
      typeof text === 'string'
        ? parseEntry(text, folderName, file.kind)
        : { facts: brokenFacts(folderName, text), body: '' }
    if (file.fileName) (facts.findings ??= []).push({ code: 'fileCase', values: { name: file.fileName } })
    return {
      entry: { ...file, checksum: crc32(typeof text === 'string' ? text : text.code), facts },
      name: termsOf(facts.name === folderName ? facts.name : `${facts.name} ${folderName}`).join(' '),
      description: termsOf([facts.description, ...(facts.tags ?? [])].join(' ')).join(' '),
      body: termsOf(body.slice(0, MAX_INDEXED_LENGTH)).join(' '),
    }
  }
}
