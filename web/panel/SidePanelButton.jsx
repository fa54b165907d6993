import { useIsOdoo } from '../feed-hooks.js'
import { useLanguage, useTranslate } from '../services.js'
import { PANEL } from '../texts/panel.js'

/**
 * Opens the run panel beside the chat. A conversation outside Odoo projects has no such button.
 * @param {{ sessionId: string, open: () => void }} props
 */
export function SidePanelButton({ sessionId, open }) {
  const t = useTranslate()
  const language = useLanguage()
  if (!useIsOdoo(sessionId)) return null
  return (
    <span className="osdd" lang={language}>
      <button
        type="button"
        className="osdd-button osdd-run-button"
        title={t(PANEL.beside)}
        onClick={open}
      >
        {t(PANEL.run)}
      </button>
    </span>
  )
}
