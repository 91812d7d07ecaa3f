import { posix } from 'node:path'

/** What a Hugging Face name points at. With neither `file` nor `tag`, any usual quantisation will do. */
export interface HubName {
  repo: string
  revision?: string
  file?: string
  /** A quantisation, such as `Q4_K_M`. */
  tag?: string
}

const HUB_NAME =
  /^(?:hf:|https?:\/\/[^/]+\/|(?:hf|huggingface)\.co\/)?(?<repo>\w[\w.-]*\/\w[\w.-]*)(?::(?<tag>[\w.-]+)|(?:\/(?:blob|resolve|tree)\/(?<revision>\w[\w.-]*))?(?:\/(?<file>[^?#]+\.gguf))?)\/?(?:[?#].*)?$/i
const SPLIT_PART = /-(\d{5})-of-(\d{5})(?=\.gguf$)/i
const QUANTISATION = /(?<=^|[-._])((?:UD-)?(?:[IT]?Q\d\w*|B?F16|F32|MXFP4\w*))$/i
/** Four bits lose little and are fast. */
const PREFERRED = ['Q4_K_M', 'UD-Q4_K_M', 'UD-Q4_K_XL', 'Q4_K_S', 'Q4_0', 'MXFP4', 'Q5_K_M', 'Q6_K', 'Q8_0']

/** Takes `owner/repo`, `owner/repo:Q4_K_M`, `owner/repo/file.gguf`, and the address of any of them. */
export function parseHubName(name: string): HubName | undefined {
  const found = HUB_NAME.exec(name)?.groups
  return found?.repo ? { ...found, repo: found.repo } : undefined
}

export function stemOf(file: string): string {
  return posix.basename(file).replace(SPLIT_PART, '').slice(0, -'.gguf'.length)
}

/** The files with which a model begins. Projectors for images and importance matrices are GGUF files too. */
export function modelFiles(paths: string[]): string[] {
  return paths.filter(
    (path) =>
      /\.gguf$/i.test(path) && !/mmproj|imatrix\.gguf$/i.test(path) && Number(SPLIT_PART.exec(path)?.[1] ?? 1) === 1,
  )
}

/** A file's quantisation, or its whole name where that would not tell it from the others. */
export function tagOf(file: string, others: string[]): string {
  const quantisationOf = (path: string): string | undefined => QUANTISATION.exec(stemOf(path))?.[1]?.toUpperCase()
  const tag = quantisationOf(file)
  return tag && others.every((other) => other === file || quantisationOf(other) !== tag) ? tag : stemOf(file)
}

/** The one of a repository's model files that the name means. */
export function chooseFile({ file, tag }: HubName, files: string[]): string | undefined {
  const same = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase()
  const tagged = (wanted: string): string | undefined =>
    files.find((each) => same(tagOf(each, files), wanted) || same(stemOf(each), wanted))
  if (file) return files.find((each) => same(each.replace(SPLIT_PART, ''), file.replace(SPLIT_PART, '')))
  if (tag) return tagged(tag)
  return files.length === 1 ? files[0] : PREFERRED.map(tagged).find(Boolean)
}

/** All parts of a model that is split over several files, in order. */
export function partsOf(first: string, paths: string[]): string[] {
  return paths.filter((path) => path.replace(SPLIT_PART, '') === first.replace(SPLIT_PART, '')).sort()
}
