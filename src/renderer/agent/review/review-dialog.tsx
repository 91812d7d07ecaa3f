import { type ReactNode, useRef } from 'react'
import { Dialog } from '../../ui/dialog.tsx'
import { Review, type ReviewProps } from './review.tsx'

export default function ReviewDialog(props: Required<Omit<ReviewProps, 'children' | 'start'>>): ReactNode {
  const start = useRef<HTMLDivElement>(null)
  return (
    <Review {...props} start={start}>
      {({ title, body, footer, leave }) => (
        <Dialog size="large" title={title} footer={footer} initialFocus={start} onClose={leave}>
          {body}
        </Dialog>
      )}
    </Review>
  )
}
