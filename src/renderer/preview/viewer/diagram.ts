import mermaid from 'mermaid'

/** A Mermaid diagram as an SVG file of its natural size. */
export async function drawDiagram({ source, dark }: { source: string; dark: boolean }): Promise<string> {
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    theme: dark ? 'dark' : 'default',
    fontFamily: 'system-ui, sans-serif',
  })
  const { svg: markup } = await mermaid.render('diagram', source)
  // Mermaid writes HTML, such as a bare `<br>`, where an image must be XML.
  const svg = new DOMParser().parseFromString(markup, 'text/html').querySelector('svg') as SVGSVGElement
  const { width, height } = svg.viewBox.baseVal
  if (width && height) {
    svg.setAttribute('width', String(Math.ceil(width)))
    svg.setAttribute('height', String(Math.ceil(height)))
    svg.style.maxWidth = ''
  }
  return new XMLSerializer().serializeToString(svg)
}
