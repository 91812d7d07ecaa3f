import { realpath, stat } from 'node:fs/promises'
import { extname } from 'node:path'

/** Not the Office formats that can hold macros, such as XLS and XLSM. */
const DOCUMENTS = new Set(
  [
    'txt md markdown log json yaml yml toml csv tsv html htm svg',
    'pdf docx xlsx pptx odt ods odp rtf epub eml',
    'png jpg jpeg gif webp avif bmp heic heif tif tiff',
    'mp3 mp4 m4a wav mov',
  ].flatMap((endings) => endings.split(' ').map((ending) => `.${ending}`)),
)

/** Whether the system would show this path rather than run it: the agent may have made it, outside any sandbox's reach. */
export async function isSafeToOpen(path: string): Promise<boolean> {
  const target = await realpath(path)
  // On macOS a folder with an ending, such as `.app`, is a program.
  return (await stat(target)).isDirectory() ? extname(target) === '' : DOCUMENTS.has(extname(target).toLowerCase())
}
