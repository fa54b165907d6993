import { useState } from 'react'
import { useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'

/** @import { ReactNode } from 'react' */

/**
 * A list that may be long. It shows the first `limit` items and a button for the rest.
 * @template T
 * @param {object} props
 * @param {T[]} props.items
 * @param {number} props.limit
 * @param {(item: T) => boolean} [props.isAlwaysShown] Picks items to show beyond the limit too.
 * @param {(shown: T[]) => ReactNode} props.children Renders the items that are shown.
 */
export function Capped({ items, limit, isAlwaysShown, children }) {
  const t = useTranslate()
  const [isExpanded, setExpanded] = useState(false)
  const shortList = items.filter((item, index) => index < limit || isAlwaysShown?.(item))
  return (
    <>
      {children(isExpanded ? items : shortList)}
      {items.length > shortList.length && (
        <button
          type="button"
          className="osdd-link"
          aria-expanded={isExpanded}
          onClick={() => setExpanded(!isExpanded)}
        >
          {isExpanded ? t(COMMON.showLess) : t(COMMON.showAll, { count: items.length })}
        </button>
      )}
    </>
  )
}
