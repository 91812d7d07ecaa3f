import { z } from 'zod'
import { defineTool } from '../../base/define-tool.ts'
import { createQueues } from '../../base/queues.ts'
import type { Tool, ToolContext, ToolResult } from '../../base/tool.ts'
import { targetOf } from '../permissions/file-access.ts'
import type { Toolbox } from '../toolbox.ts'
import { readFile } from './read-file.ts'
import { searchFiles } from './search-files.ts'
import type { Change } from './text-edits.ts'
import { changeFile } from './write-file.ts'

const path = z.string().min(1)
const place = z.number().min(0).transform(Math.floor).optional()
const count = z.number().min(1).transform(Math.floor).optional()

export function createFileTools(toolbox: Toolbox): Tool[] {
  // Two edits in one reply must each see what the other left.
  const inTurn = createQueues()
  const change = (args: { path: string } & Change, context: ToolContext): Promise<ToolResult> =>
    inTurn(context.chatId, () => changeFile(toolbox, args, context))
  const patterns: Tool['patterns'] = {
    allow: async (pattern, { path: given }, context) =>
      (await import('./path-pattern.ts')).fitsPattern(
        pattern,
        targetOf(toolbox.deps, typeof given === 'string' ? given : '', context),
      ),
  }
  return [
    defineTool({
      name: 'read_file',
      aliases: ['Read'],
      patterns,
      description:
        'Read a text, PDF, Office, e-mail, notebook or image file. Paths start in the working folder. For a long file, give the first line and a line count.',
      input: z.object({
        path,
        offset: place,
        limit: count,
        column: place.describe('Where to start in a very long line'),
        page: place.describe('To see one page of a PDF as a picture'),
      }),
      runsWith: 'reads',
      // A long file counts as read only if its parts are read in order.
      run: (args, context) => inTurn(`${context.chatId} ${args.path}`, () => readFile(toolbox, args, context)),
    }),
    defineTool({
      name: 'write_file',
      aliases: ['Write'],
      patterns,
      description:
        'Create a text file, or replace all of one that you have read. Makes missing folders. To change a part, use edit_file. The app asks the user where it needs to.',
      input: z.object({ path, content: z.string() }),
      writes: true,
      run: change,
    }),
    defineTool({
      name: 'edit_file',
      aliases: ['Edit', 'MultiEdit'],
      patterns,
      description:
        'Replace exact text in a file. Read it first, and copy old_text from it: it must occur once, unless replace_all is set. The app asks the user where it needs to.',
      input: z.object({ path, old_text: z.string().min(1), new_text: z.string(), replace_all: z.boolean().optional() }),
      writes: true,
      run: change,
    }),
    defineTool({
      name: 'search_files',
      aliases: ['Grep', 'Glob', 'LS'],
      patterns,
      description:
        'Find files by name (glob) and lines by content (pattern). With neither, lists the files. Use it instead of guessing paths.',
      input: z.object({
        pattern: z.string().optional().describe('Regular expression; ignores case if all lower case'),
        glob: z.string().optional().describe('Such as *.ts or src/**/*.py'),
        path: z.string().optional().describe('Folder or file; the working folder by default'),
      }),
      runsWith: 'reads',
      run: (args, context) => searchFiles(toolbox, args, context),
    }),
  ]
}
