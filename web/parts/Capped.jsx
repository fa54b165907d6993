import { useState } from 'react'
import { useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'

/** @import { ReactNode } from 'react' */

/**
 * The first items of a list that may be long, those that `keeps` picks, and a button for the rest.
 * @template T
 * @param {{ items: T[], limit: number, keeps?: (item: T) => boolean, children: (shown: T[]) => ReactNode }} props
 */
export function Capped({ items, limit, keeps, children }) {
  const t = useTranslate()
  const [isWhole, setWhole] = useState(false)
  const first = items.filter((item, index) => index < limit || keeps?.(item))
  return (
    <>
      {children(isWhole ? items : first)}
      {items.length > first.length && (
        <button
          type="button"
          className="osdd-link"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? t(COMMON.showLess) : t(COMMON.showAll, { count: items.length })}
        </button>
      )}
    </>
  )
}
