// What only a chat with messages needs. It brings Markdown and diffs with it, so it is loaded apart from the screen.
export { OpenQuestion } from './question.tsx'
export { Transcript } from './transcript/transcript.tsx'
