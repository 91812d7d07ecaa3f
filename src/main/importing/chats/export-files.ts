import { createReadStream } from 'node:fs'
import { open, readdir, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { openPromise, type ZipFile } from 'yauzl'
import { fail, messageOf } from '../../../shared/errors.ts'
import { isClutter } from '../../sources/source-files.ts'
import { verified } from '../../sources/zip.ts'

export interface ExportFile {
  name: string
  bytes: number
  read(): Promise<AsyncIterable<Buffer>>
}

export interface ExportFiles {
  files: ExportFile[]
  bytes: number
  close(): void
}

const isJson = (name: string): boolean => /\.jsonl?$/i.test(name) && !name.split('/').some(isClutter)

/** The JSON files of an export: one file, a zip, or a folder of either. Their names say nothing of what they hold. */
export async function exportFiles(source: string): Promise<ExportFiles> {
  const files: ExportFile[] = []
  const zips: ZipFile[] = []
  const close = (): void => zips.forEach((zip) => zip.close())
  const paths = (await stat(source)).isDirectory()
    ? (await readdir(source)).filter((name) => isJson(name) || /\.zip$/i.test(name)).map((name) => join(source, name))
    : [source]
  for (const path of paths.sort()) {
    const stats = await stat(path)
    if (!stats.isFile()) continue
    if (!(await isZip(path))) {
      files.push({ name: basename(path), bytes: stats.size, read: async () => createReadStream(path) })
      continue
    }
    try {
      const zip = await openPromise(path, { autoClose: false })
      zips.push(zip)
      for await (const entry of zip.eachEntry()) {
        if (!isJson(entry.fileName)) continue
        const read = async (): Promise<AsyncIterable<Buffer>> => verified(await zip.openReadStreamPromise(entry), entry)
        files.push({ name: entry.fileName, bytes: entry.uncompressedSize, read })
      }
    } catch (error) {
      close()
      throw fail('invalid', 'skillInstall.zipDamaged', { source: path, cause: messageOf(error) })
    }
  }
  if (files.length === 0) {
    close()
    throw fail('invalid', 'importing.errors.nothingKnown', { source })
  }
  return { files, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0), close }
}

async function isZip(path: string): Promise<boolean> {
  const file = await open(path)
  const { buffer } = await file.read(Buffer.alloc(2)).finally(() => file.close())
  return buffer.toString() === 'PK'
}
