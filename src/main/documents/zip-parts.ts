import { unzipSync } from 'fflate'

const MAX_UNPACKED_BYTES = 512 * 1024 * 1024
const DAMAGED = 'It is damaged, protected by a password, or in an older format.'

/** The wanted parts of an Office file. Unpacked data lies outside the heap that the worker limits, so it is counted. */
export function partsOf(bytes: Uint8Array, isWanted: (name: string) => boolean): Record<string, Uint8Array> {
  let total = 0
  let parts: Record<string, Uint8Array>
  try {
    parts = unzipSync(bytes, {
      filter: ({ name, originalSize }) => (total += originalSize) <= MAX_UNPACKED_BYTES && isWanted(name),
    })
  } catch {
    throw new Error(DAMAGED)
  }
  if (total > MAX_UNPACKED_BYTES) throw new Error(`It unpacks to more than ${MAX_UNPACKED_BYTES / 1024 / 1024} MB.`)
  return parts
}

/** None if it is no archive. Only its index is read. */
export function partNamesOf(bytes: Uint8Array): string[] {
  const names: string[] = []
  try {
    partsOf(bytes, (name) => !names.push(name))
  } catch {
    // Its reader names the damage.
  }
  return names
}

export function xmlOf(part: Uint8Array | undefined): string {
  return new TextDecoder().decode(part)
}

/** An attribute of the first such element in a piece of XML. */
export function attributeOf(xml: string, element: string, attribute: string): string | undefined {
  return new RegExp(`<${element}\\s(?:[^<>]*?\\s)?${attribute}=["']([^"']*)`).exec(xml)?.[1]
}

/** Each such element, whole. They must not nest. */
export function elementsOf(xml: string, element: string): string[] {
  return xml.match(new RegExp(`<${element}(?:\\s[^<>]*?)?(?:/>|>[^]*?</${element}>)`, 'g')) ?? []
}
