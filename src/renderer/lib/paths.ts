/** The name of a file or folder, whichever system wrote the path. */
export function lastPartOf(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}
