/** What is left when an agent has had its go at a job. */
export interface Outcome {
  /** The last reply. */
  answer: string
  /** The tools that were called in the last turn. */
  calls: string[]
  /** A file of the working folder, or nothing if there is none. */
  file(path: string): string | undefined
  /** The files that the pending proposals would write, with their new text. */
  proposed: Record<string, string>
}

export interface Job {
  name: string
  /** Sent one after another. */
  messages: string[]
  /** Put into the working folder. */
  files?: Record<string, string>
  /** How many skills the working folder holds. */
  skills?: number
  /** A change to the agent that the owner has already applied. */
  taught?: { intent: string; path: string; line: string }
  /** It needs a feature that only Prentice has. */
  prenticeOnly?: boolean
  passes(outcome: Outcome): boolean
}

/** Whether the text holds this figure, with any separators between its thousands. */
export function hasFigure(text: string, figure: number): boolean {
  const figures = text.match(/\d+(?:[,，\u202f\u00a0]\d{3}(?!\d))*(?:\.\d+)?/g) ?? []
  return figures.some((written) => Number(written.replace(/[^\d.]/g, '')) === figure)
}

export function answers(expected: number | RegExp): Job['passes'] {
  return ({ answer }) => (typeof expected === 'number' ? hasFigure(answer, expected) : expected.test(answer))
}

/** The file holds exactly this text, but for blank space at its end. */
export function leaves(path: string, text: string): Job['passes'] {
  return ({ file }) => file(path)?.trimEnd() === text.trimEnd()
}

export function proposes(path: RegExp, isRight: (text: string) => boolean): Job['passes'] {
  return ({ proposed }) => Object.entries(proposed).some(([file, text]) => path.test(file) && isRight(text))
}

export function answersWithoutTools(expected: RegExp): Job['passes'] {
  return ({ answer, calls }) => calls.length === 0 && expected.test(answer)
}
