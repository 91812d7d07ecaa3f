import { TriangleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { translator } from '../lib/language.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/status.tsx'

/** Keeps a fault in one screen from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {}

  static getDerivedStateFromError(error: unknown): { problem: string } {
    reportError(error)
    return { problem: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return this.props.children
    const retry = <Button onClick={() => this.setState({ problem: undefined })}>{translator.t('common.retry')}</Button>
    return (
      <EmptyState icon={TriangleAlert} title={translator.t('shell.crashed')} action={retry}>
        {this.state.problem}
      </EmptyState>
    )
  }
}
