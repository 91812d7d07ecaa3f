import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { javascript } from '@codemirror/lang-javascript'
import { json } from '@codemirror/lang-json'
import { markdown } from '@codemirror/lang-markdown'
import { yaml, yamlFrontmatter } from '@codemirror/lang-yaml'
import { HighlightStyle, LanguageDescription, syntaxHighlighting } from '@codemirror/language'
import { Annotation, type ChangeSpec, EditorState, type Extension, StateEffect } from '@codemirror/state'
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react'
import type { LoadingEditorProps } from './editor.tsx'

const fromProps = Annotation.define<true>()

/** Direction marks, word joiners and tag characters, which could make a text read as another. */
const INVISIBLE = /[\u202A-\u202E\u2060-\u2069\u{E0000}-\u{E007F}]/u

/** A language parses for up to 20 ms as it is added, so a longer text is drawn first and coloured afterwards. */
const SHORT_CHARS = 10_000

const colours = HighlightStyle.define([
  { tag: tags.heading, color: 'var(--code-name)', fontWeight: '600' },
  { tag: tags.keyword, color: 'var(--code-keyword)' },
  { tag: tags.strong, fontWeight: '600' },
  { tag: [tags.propertyName, tags.link], color: 'var(--code-name)' },
  { tag: [tags.string, tags.monospace], color: 'var(--code-string)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--code-number)' },
  { tag: [tags.comment, tags.meta], color: 'var(--text-muted)' },
])

/** The languages that Prentice's own files are in. */
function languageOf(path: string): Extension | undefined {
  if (/\.[cm]?[jt]s$/i.test(path)) return javascript({ typescript: true })
  if (/\.json$/i.test(path)) return json()
  if (/\.ya?ml$/i.test(path)) return yaml()
  return /\.md$/i.test(path) ? yamlFrontmatter({ content: markdown() }) : undefined
}

async function loadLanguage(path: string): Promise<Extension | undefined> {
  await new Promise((resolve) => setTimeout(resolve))
  const bundled = languageOf(path)
  if (bundled) return bundled
  const { languages } = await import('@codemirror/language-data')
  return LanguageDescription.matchFilename(languages, path.replace(/.*\//, ''))?.load()
}

/** Leaves alone the start and the end that two texts share, so that the reader keeps their place. */
function changeBetween(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length)
  let from = 0
  while (from < shorter && before[from] === after[from]) from++
  let kept = 0
  while (from + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) }
}

function showMatch(editor: EditorView, match: string): void {
  const [text, pattern] = [editor.state.doc.toString(), RegExp.escape(match)]
  const found = new RegExp(`\\b${pattern}`, 'i').exec(text) ?? new RegExp(pattern, 'i').exec(text)
  if (!found) return
  const mark = Decoration.mark({ tagName: 'mark' }).range(found.index, found.index + found[0].length)
  editor.dispatch({
    selection: { anchor: found.index },
    effects: [
      StateEffect.appendConfig.of(EditorView.decorations.of(Decoration.set(mark))),
      EditorView.scrollIntoView(found.index, { y: 'center' }),
    ],
  })
}

export default function CodeMirror(props: LoadingEditorProps): ReactNode {
  const { label, path, value, match, autoFocus, onChange, onSave, lineEnd, selectionRef } = props
  const parent = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(null)
  const readOnly = !onChange
  const textOf = useEffectEvent(({ doc }: EditorState) => doc.sliceString(0, doc.length, lineEnd))
  const initial = useEffectEvent(() => value)
  const changed = useEffectEvent((state: EditorState) => onChange?.(textOf(state)))
  const save = useEffectEvent(() => (onSave?.(), true))

  // In the same task as the fallback goes, so that no key falls between the two.
  useLayoutEffect(() => {
    const language = initial().length < SHORT_CHARS ? languageOf(path) : undefined
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: initial(),
      selection: selectionRef.current,
      extensions: [
        lineNumbers(),
        highlightSpecialChars({ addSpecialChars: INVISIBLE }),
        history(),
        keymap.of([{ key: 'Mod-s', run: () => save() }, ...defaultKeymap, ...historyKeymap]),
        language ?? [],
        syntaxHighlighting(colours),
        EditorView.lineWrapping,
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(fromProps))) changed(state)
        }),
      ],
    })
    view.current = editor
    selectionRef.current = undefined
    if (!language) {
      void loadLanguage(path).then(
        (loaded) => loaded && editor.dispatch({ effects: StateEffect.appendConfig.of(loaded) }),
      )
    }
    if (match) showMatch(editor, match)
    if (autoFocus) editor.focus()
    return () => editor.destroy()
  }, [label, path, readOnly, match, autoFocus, selectionRef])

  useEffect(() => {
    const editor = view.current
    if (!editor || textOf(editor.state) === value) return
    editor.dispatch({
      changes: changeBetween(editor.state.doc.toString(), editor.state.toText(value).toString()),
      annotations: fromProps.of(true),
    })
  }, [value])

  return <div ref={parent} />
}
