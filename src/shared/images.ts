/** An image larger than `aboveBytes` is made a JPEG of at most `pixels`. */
export const SHRINK = { aboveBytes: 2 ** 20, pixels: 4_000_000, quality: 0.85 } as const

interface Size {
  width: number
  height: number
}

export function shrunkSize({ width, height }: Size): Size {
  const scale = Math.min(1, Math.sqrt(SHRINK.pixels / (width * height)))
  return { width: Math.max(1, Math.floor(width * scale)), height: Math.max(1, Math.floor(height * scale)) }
}
