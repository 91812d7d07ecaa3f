import { z } from 'zod'
import { MAX_PATHS, MAX_PATH_CHARS } from '../previews.ts'
import { method } from './method.ts'

/** A file that a chat may show. */
export interface PreviewFile {
  /** The real path. */
  path: string
  /** Relative to the working or scratch folder. */
  name: string
  size: number
  /** Changes whenever the file does. */
  version: string
}

export interface PreviewText {
  text: string
  /** Only the start is here. */
  isCut: boolean
}

export interface PreviewPicture {
  dataUrl: string
  pageCount: number
}

export interface PreviewTable {
  name: string
  hidden: boolean
  /** `name` is a letter. */
  columns: { name: string; hidden?: boolean }[]
  rows: { number: number; hidden?: boolean; cells: string[] }[]
  /** Rows or columns were left out. */
  isCut: boolean
}

const chat = z.object({ chatId: z.string() })
const path = z.string().max(MAX_PATH_CHARS)
const file = chat.extend({ path })

/** These reach only files in a chat's working or scratch folder that `read_file` would not ask about. */
export const previewMethods = {
  /** For each path its file, or null. A relative path starts at `from`, or else at either folder. */
  find: method(() =>
    chat.extend({
      paths: z.array(path).max(MAX_PATHS),
      from: path.optional(),
      /** Finds nothing outside `from`. */
      confined: z.boolean().default(false),
    }),
  ).returns<(PreviewFile | null)[]>(),
  /** Nothing if the file is not text. */
  text: method(() => file).returns<PreviewText | undefined>(),
  /** What `read_file` makes of a document or a picture. `page` picks one of a TIFF's. */
  reading: method(() => file.extend({ page: z.int().min(1).default(1) })).returns<PreviewText | PreviewPicture>(),
  /**
   * The cells of a CSV or TSV file, or of each sheet of a workbook: a `PreviewTable[]` as JSON. Electron copies objects
   * into the page one by one, which for so many would stall it.
   */
  tables: method(() => file).returns<string>(),

  /** The bytes of a picture that is attached to the chat. */
  picture: method(() => chat.extend({ id: z.string() })).returns<Uint8Array<ArrayBuffer>>(),
}
