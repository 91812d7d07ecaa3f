import { type Dirent, readdirSync } from 'node:fs'
import { tryOr } from '../../shared/errors.ts'

/** None if the folder cannot be listed. */
export const namesIn = (folder: string): string[] => tryOr(() => readdirSync(folder), [])

/** None if the folder cannot be listed. */
export const entriesIn = (folder: string): Dirent[] => tryOr(() => readdirSync(folder, { withFileTypes: true }), [])
