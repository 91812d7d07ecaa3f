import { Menu as Base } from '@base-ui/react/menu'
import { Popover as BasePopover } from '@base-ui/react/popover'
import clsx from 'clsx'
import { Check, Ellipsis, type LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { IconButton } from './button.tsx'
import styles from './overlay.module.css'

export interface MenuItem {
  label: string
  icon?: LucideIcon
  checked?: boolean
  danger?: boolean
  disabled?: boolean
  onSelect(): unknown
}

interface MenuProps {
  /** The button that opens it; by default "More actions". */
  trigger?: ReactElement
  align?: 'start' | 'end'
  /** What takes the focus back after a key has closed it, if not the trigger. */
  returnTo?(): HTMLElement | null | undefined
  items: (MenuItem | 'separator' | false)[]
}

export function Menu({ trigger, align = 'end', returnTo, items }: MenuProps): ReactNode {
  const { t } = useTranslation()
  return (
    <Base.Root>
      <Base.Trigger render={trigger ?? <IconButton icon={Ellipsis} label={t('common.more')} />} />
      <Base.Portal>
        <Base.Positioner sideOffset={4} align={align}>
          {/* React would carry a click on through the portal to the row that holds the menu. */}
          <Base.Popup
            className={clsx(styles.floating, styles.menu)}
            finalFocus={returnTo && ((closedBy) => (closedBy === 'keyboard' && returnTo()) || true)}
            onClick={(event) => event.stopPropagation()}
          >
            {items.map((item, index) =>
              item === 'separator' ? (
                <Base.Separator key={index} className={styles.separator} />
              ) : (
                item && <Item key={index} {...item} />
              ),
            )}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  )
}

function Item({ label, icon: Icon, checked, danger, disabled, onSelect }: MenuItem): ReactNode {
  return (
    <Base.Item className={styles.item} data-danger={danger || undefined} disabled={disabled} onClick={() => onSelect()}>
      {Icon && <Icon size={15} aria-hidden />}
      <span className="truncate">{label}</span>
      {checked && <Check size={15} aria-hidden />}
    </Base.Item>
  )
}

interface PopoverProps {
  trigger: ReactElement
  label: string
  open?: boolean
  onOpenChange?(open: boolean): void
  children: ReactNode
}

export function Popover({ trigger, label, open, onOpenChange, children }: PopoverProps): ReactNode {
  return (
    <BasePopover.Root open={open} onOpenChange={onOpenChange}>
      <BasePopover.Trigger render={trigger} />
      <BasePopover.Portal>
        <BasePopover.Positioner sideOffset={6} collisionPadding={8}>
          <BasePopover.Popup className={clsx(styles.floating, styles.popover)} aria-label={label}>
            {children}
          </BasePopover.Popup>
        </BasePopover.Positioner>
      </BasePopover.Portal>
    </BasePopover.Root>
  )
}
