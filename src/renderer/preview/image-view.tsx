import { Scan } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { IconButton } from '../ui/button.tsx'
import styles from './preview.module.css'
import { NoPreview, Tools } from './view-parts.tsx'

/** As an image, an SVG file runs no script and loads nothing. */
export function ImageView({ name, url }: { name: string; url: string }): ReactNode {
  const { t } = useTranslation()
  const [isFullSize, setFullSize] = useState(false)
  const [brokenUrl, setBrokenUrl] = useState<string>()
  if (url === brokenUrl) return <NoPreview>{t('previews.badImage')}</NoPreview>
  return (
    <div className={styles.image} data-full-size={isFullSize || undefined} tabIndex={0}>
      <img
        src={url}
        alt={name}
        decoding="async"
        draggable={false}
        onClick={() => setFullSize(!isFullSize)}
        onError={() => setBrokenUrl(url)}
      />
      <Tools>
        <IconButton
          small
          icon={Scan}
          label={t('previews.actualSize')}
          aria-pressed={isFullSize}
          onClick={() => setFullSize(!isFullSize)}
        />
      </Tools>
    </div>
  )
}
