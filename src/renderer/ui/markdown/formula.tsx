import katex from 'katex'
import 'katex/dist/katex.min.css'
import { type ReactNode, useLayoutEffect, useRef } from 'react'

export default function Formula({ tex, display }: { tex: string; display: boolean }): ReactNode {
  const target = useRef<HTMLSpanElement>(null)
  useLayoutEffect(() => {
    if (!target.current) return
    katex.render(tex, target.current, {
      displayMode: display,
      throwOnError: false,
      strict: false,
      maxSize: 40,
      errorColor: 'var(--danger)',
    })
  }, [tex, display])
  return <span ref={target} />
}
