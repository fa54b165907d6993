import { useLanguage, useTranslate } from '../services.js'
import { PANEL } from '../texts/panel.js'

/** @param {{ open: () => void }} props */
export function SidePanelButton({ open }) {
  const t = useTranslate()
  const language = useLanguage()
  return (
    <span className="osdd" lang={language}>
      <button type="button" className="osdd-button" title={t(PANEL.beside)} onClick={open}>
        {t(PANEL.run)}
      </button>
    </span>
  )
}
