import type { ReactNode } from 'react'
import { Dialog } from '../../ui/dialog.tsx'
import { Review, type ReviewProps } from './review.tsx'

export default function ReviewDialog(props: Required<Omit<ReviewProps, 'children'>>): ReactNode {
  return (
    <Review {...props}>
      {({ title, body, footer, start, leave }) => (
        <Dialog size="large" title={title} footer={footer} initialFocus={start} onClose={leave}>
          {body}
        </Dialog>
      )}
    </Review>
  )
}
