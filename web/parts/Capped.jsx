import { useState } from 'react'
import { useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'

/** @import { ReactNode } from 'react' */

/**
 * The first items of a list that may be long, and a button for the rest.
 * @template T
 * @param {{ items: T[], limit: number, children: (shown: T[]) => ReactNode }} props
 */
export function Capped({ items, limit, children }) {
  const t = useTranslate()
  const [isWhole, setWhole] = useState(false)
  return (
    <>
      {children(isWhole ? items : items.slice(0, limit))}
      {items.length > limit && (
        <button type="button" className="osdd-link" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? t(COMMON.showLess) : t(COMMON.showAll, { count: items.length })}
        </button>
      )}
    </>
  )
}
