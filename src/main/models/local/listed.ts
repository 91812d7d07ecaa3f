import { totalMemory } from './memory.ts'

export interface ListedModel {
  name: string
  title: string
  repo: string
  file: string
  /** The commit to download from. The hub gives the file's exact size and SHA-256. */
  revision?: string
  bytes: number
}

/** From small to large. All are Apache-2.0, in four bits, and good at calling tools for their size. */
export const LISTED: ListedModel[] = [
  {
    name: 'qwen3.5-2b',
    title: 'Qwen3.5 2B',
    repo: 'unsloth/Qwen3.5-2B-GGUF',
    file: 'Qwen3.5-2B-Q4_K_M.gguf',
    revision: 'f6d5376be1edb4d416d56da11e5397a961aca8ae',
    bytes: 1_280_835_840,
  },
  {
    name: 'qwen3.5-4b',
    title: 'Qwen3.5 4B',
    repo: 'unsloth/Qwen3.5-4B-GGUF',
    file: 'Qwen3.5-4B-Q4_K_M.gguf',
    revision: 'e87f176479d0855a907a41277aca2f8ee7a09523',
    bytes: 2_740_937_888,
  },
  {
    name: 'qwen3.5-9b',
    title: 'Qwen3.5 9B',
    repo: 'unsloth/Qwen3.5-9B-GGUF',
    file: 'Qwen3.5-9B-Q4_K_M.gguf',
    revision: '3885219b6810b007914f3a7950a8d1b469d598a5',
    bytes: 5_680_522_464,
  },
  {
    name: 'qwen3.6-35b-a3b',
    title: 'Qwen3.6 35B-A3B',
    repo: 'unsloth/Qwen3.6-35B-A3B-GGUF',
    file: 'Qwen3.6-35B-A3B-UD-Q4_K_M.gguf',
    bytes: 22.1e9,
  },
]

/** For a chat's cache, Prentice itself, and the system. */
const OTHER_MEMORY = 4e9

export function fitsMemory(bytes: number, memory: number = totalMemory()): boolean {
  return bytes + OTHER_MEMORY <= memory
}

/** The 4B model wherever it fits: larger ones are a long first download, and slow without a strong GPU. */
export function recommendedFor(memory: number): string {
  const preferred = listedModel('qwen3.5-4b')
  return preferred && fitsMemory(preferred.bytes, memory) ? preferred.name : 'qwen3.5-2b'
}

export function listedModel(name: string): ListedModel | undefined {
  return LISTED.find((model) => model.name === name.toLowerCase())
}
