import { type ReactNode, useRef, useState } from 'react'
import { Dialog } from '../../ui/dialog.tsx'
import { Review, type ReviewProps } from './review.tsx'

export default function ReviewDialog(
  props: Required<Omit<ReviewProps, 'children' | 'start' | 'onReplaced'>>,
): ReactNode {
  const start = useRef<HTMLDivElement>(null)
  const [id, setId] = useState(props.id)
  return (
    <Review key={id} {...props} id={id} transient={props.transient && id === props.id} onReplaced={setId} start={start}>
      {({ title, body, footer, leave }) => (
        <Dialog size="large" title={title} footer={footer} initialFocus={start} onClose={leave}>
          {body}
        </Dialog>
      )}
    </Review>
  )
}
