export interface CommandLine {
  name: string
  args: string
}

/** A line that starts with `/word`. A path such as `/etc/hosts` is no command, nor is anything after a space. */
export function parseCommand(text: string): CommandLine | undefined {
  const found = /^\/([\p{L}\p{N}][^\s/\\]*)(?:\s|$)/u.exec(text)
  return found?.[1] ? { name: found[1], args: text.slice(found[0].length).trim() } : undefined
}
