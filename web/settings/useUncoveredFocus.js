import { useEffect, useRef } from 'react'

/** The room to leave between the bar and what it had covered. */
const ROOM_PX = 32

/** @param {Element} element */
const bottomOf = (element) => element.getBoundingClientRect().bottom

/**
 * How far below a control the core's first remark on it ends, or 0 if there is none.
 * @param {Element} control
 */
function roomForRemark(control) {
  // The remarks on a long list may be more than a screen away from its first entry.
  if (control.closest('.osdd-list-editor')) return 0
  const remark = control.closest('.osdd-field')?.querySelector('[role=alert]')
  return remark ? Math.max(0, bottomOf(remark) - bottomOf(control)) : 0
}

/**
 * Keeps the focused control clear of a bar that sticks to the bottom. The browser takes what is
 * behind the bar for visible, and the bar grows with its text. Gives the `ref` for the bar.
 */
export function useUncoveredFocus() {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null))

  useEffect(() => {
    const bar = ref.current
    const page = bar?.parentElement
    if (!bar || !page) return undefined

    const uncover = () => {
      const focused = document.activeElement
      if (!(focused instanceof HTMLElement)) return
      if (!page.contains(focused) || bar.contains(focused)) return
      // A button that moved between the press and the release would lose its click.
      if (!focused.matches(':focus-visible')) return
      const below = roomForRemark(focused)
      if (bottomOf(focused) + below <= bar.getBoundingClientRect().top) return
      focused.style.scrollMarginBottom = `${below + bar.offsetHeight + ROOM_PX}px`
      focused.scrollIntoView({ block: 'end' })
    }
    // A focused control may also have been scrolled out of view on purpose, so a change of size
    // brings back only one that is just behind the bar.
    const uncoverIfBehind = () => {
      const top = document.activeElement?.getBoundingClientRect().top ?? Infinity
      if (top < bottomOf(bar)) uncover()
    }
    const observer = new ResizeObserver(uncoverIfBehind)
    observer.observe(bar)
    observer.observe(page)
    page.addEventListener('focusin', uncover)
    return () => {
      observer.disconnect()
      page.removeEventListener('focusin', uncover)
    }
  }, [])

  return ref
}
