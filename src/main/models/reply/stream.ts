import type { ModelProgress, ModelReply } from '../service.ts'
import { CallFinder } from './call-finder.ts'
import { type Piece, ThinkingSplitter } from './thinking.ts'

export interface ReplyStream {
  /** Takes a backend's progress. */
  write(progress: ModelProgress): void
  /** Shows whatever was held back and belongs to the answer after all. */
  end(reply: ModelReply): void
}

/** Shows a reply as it comes, with its reasoning apart from its text, and without calls that it writes as text. */
export function streamReply(
  onProgress: (progress: ModelProgress) => void,
  mayCall: boolean,
  isContinuation = false,
): ReplyStream {
  let splitter = new ThinkingSplitter(show, isContinuation)
  let finder = new CallFinder()
  let shown = ''

  function show(piece: Piece): void {
    if (piece.type === 'reset') [finder, shown] = [new CallFinder(), '']
    if (piece.type !== 'text') return onProgress(piece)
    const delta = mayCall ? finder.write(piece.delta) : piece.delta
    shown += delta
    if (delta) onProgress({ type: 'text', delta })
  }

  return {
    write(progress) {
      if (progress.type === 'text') return splitter.write(progress.delta)
      if (progress.type === 'reasoning') splitter.ownReasoning += progress.delta
      if (progress.type === 'retry')
        [splitter, finder, shown] = [new ThinkingSplitter(show, isContinuation), new CallFinder(), '']
      onProgress(progress)
    },
    end({ message: { content, reasoning }, finish, malformedCall }) {
      splitter.end(finish === 'length')
      if (malformedCall || shown.trimEnd() === content.trimEnd()) return
      if (!content.startsWith(shown)) {
        onProgress({ type: 'reset' })
        if (reasoning) onProgress({ type: 'reasoning', delta: reasoning })
        shown = ''
      }
      if (content) onProgress({ type: 'text', delta: content.slice(shown.length) })
    },
  }
}
