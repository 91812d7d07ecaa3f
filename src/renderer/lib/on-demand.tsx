import { type ComponentType, type ReactNode, useEffect, useState } from 'react'

/**
 * Like React's `lazy`, but without Suspense, which holds a component back for 300 ms however soon it has loaded.
 * `Fallback` is shown meanwhile.
 */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Fallback?: ComponentType<Props>,
): ComponentType<Props> {
  let known: ComponentType<Props> | undefined
  return function OnDemand(props: Props): ReactNode {
    const [Loaded, setLoaded] = useState(() => known)
    useEffect(() => {
      if (Loaded) return
      load().then(
        (module) => setLoaded(() => (known = module.default)),
        // Thrown while rendering, it reaches the error boundary.
        (error: unknown) =>
          setLoaded(() => {
            throw error
          }),
      )
    }, [Loaded])
    return Loaded ? <Loaded {...props} /> : Fallback && <Fallback {...props} />
  }
}
