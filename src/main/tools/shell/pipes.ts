import { execFile } from 'node:child_process'
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

export interface Pipes {
  /** The descriptors that become the child's stdin, if its input is known, and its stdout and stderr. */
  ends: (number | undefined)[]
  stdout: Socket
  stderr: Socket
  /** Call once the child has its own copies, or the streams never end. */
  closeEnds(): void
}

/**
 * What Node calls a pipe is a socket, which Linux cannot open by name, so `echo x > /dev/stderr` fails. These are real
 * pipes. There are none on other systems, nor when the disk is full: a command must still be able to make room.
 * `input` is given as a file, since opening `/dev/stdin` waits for ever on a named pipe whose writer is done.
 */
export async function openPipes(input: string | undefined): Promise<Pipes | undefined> {
  if (process.platform !== 'linux') return undefined
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(tmpdir(), 'prentice-pipes-'))
    const [out, err] = [join(folder, 'out'), join(folder, 'err')]
    await promisify(execFile)('mkfifo', [out, err], { cwd: '/', env: { PATH: '/usr/bin:/bin' } })
    const source = input ? join(folder, 'in') : '/dev/null'
    if (input) writeFileSync(source, input)
    const reader = (path: string): Socket =>
      new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false })
    const [stdout, stderr] = [reader(out), reader(err)]
    const stdin = input === undefined ? undefined : openSync(source, 'r')
    const ends = [stdin, ...[out, err].map((path) => openSync(path, constants.O_WRONLY))]
    return { ends, stdout, stderr, closeEnds: () => ends.forEach((fd) => fd === undefined || closeSync(fd)) }
  } catch {
    return undefined
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
}
