import { Fragment, type ReactNode } from 'react'
import { create } from 'zustand'

const useOpenDialogs = create<{ open: { key: string; element: ReactNode }[] }>(() => ({ open: [] }))

/** Shows a dialog from anywhere, and resolves with what it passes to `close`. */
export function openDialog<Result = void>(render: (close: (result: Result) => void) => ReactNode): Promise<Result> {
  return new Promise((resolve) => {
    const key = crypto.randomUUID()
    const element = render((result) => {
      useOpenDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.key !== key) }))
      resolve(result)
    })
    useOpenDialogs.setState(({ open }) => ({ open: [...open, { key, element }] }))
  })
}

export function OpenDialogs(): ReactNode {
  return useOpenDialogs(({ open }) => open).map(({ key, element }) => <Fragment key={key}>{element}</Fragment>)
}
