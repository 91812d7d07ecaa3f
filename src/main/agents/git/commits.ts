import type { Objects } from './objects.ts'
import { Snapshot } from './trees.ts'

export interface Commit {
  tree: string
  parents: string[]
  author: string
  time: Date
  message: string
}

export const APP_AUTHOR = 'Prentice'

export function encodeCommit({ tree, parents, time, message }: Omit<Commit, 'author'>): Buffer {
  const who = `${APP_AUTHOR} <prentice@localhost> ${Math.floor(time.getTime() / 1000)} +0000`
  const headers = [`tree ${tree}`, ...parents.map((parent) => `parent ${parent}`), `author ${who}`, `committer ${who}`]
  return Buffer.from(`${headers.join('\n')}\n\n${message}\n`)
}

export function decodeCommit(bytes: Buffer): Commit {
  const text = bytes.toString()
  const gap = text.includes('\n\n') ? text.indexOf('\n\n') : text.length
  const headers = text.slice(0, gap).split('\n')
  const values = (name: string): string[] =>
    headers.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1))
  const seconds = /> (\d{1,11}) /.exec(values('committer')[0] ?? '')?.[1] ?? 0
  return {
    tree: values('tree')[0] ?? '',
    parents: values('parent'),
    author: values('author')[0]?.split(' <')[0] ?? '',
    time: new Date(Number(seconds) * 1000),
    message: text.slice(gap + 2),
  }
}

export async function snapshotOf(objects: Objects, commit: string): Promise<Snapshot> {
  return new Snapshot(objects, decodeCommit(await objects.read(commit)).tree)
}
