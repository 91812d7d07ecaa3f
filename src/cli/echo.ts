/** stderr for readline, which shows what is typed only while `isHidden` is false. */
export function hideableEcho(isHidden: () => boolean): NodeJS.WriteStream {
  const write = (text: string): boolean => isHidden() || process.stderr.write(text)
  return Object.create(process.stderr, { write: { value: write } }) as NodeJS.WriteStream
}
