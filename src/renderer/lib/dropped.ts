export interface Dropped {
  file: File
  /** An archive is a skill to install. */
  kind: 'file' | 'folder' | 'archive'
}

/** Call it while the drop's event lasts: Chromium empties the items afterwards. */
export function droppedIn({ items }: DataTransfer): Dropped[] {
  return [...items].flatMap((item): Dropped[] => {
    const file = item.getAsFile()
    if (!file) return []
    if (item.webkitGetAsEntry()?.isDirectory) return [{ file, kind: 'folder' }]
    return [{ file, kind: /\.(zip|skill)$/i.test(file.name) ? 'archive' : 'file' }]
  })
}
