/** @import { ReactNode } from 'react' */
/** @import { Tone } from '../types.js' */

/** @param {{ tone: Tone, title: string, children?: ReactNode }} props */
export function Notice({ tone, title, children }) {
  return (
    <div className="osdd-notice" data-tone={tone}>
      <strong role={tone === 'bad' ? 'alert' : 'status'}>{title}</strong>
      {children}
    </div>
  )
}
