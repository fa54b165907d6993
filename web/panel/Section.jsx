import { useId } from 'react'

/** @import { ReactNode } from 'react' */

/** @param {{ title: string, note?: string, children: ReactNode }} props */
export function Section({ title, note, children }) {
  const id = useId()
  return (
    <section className="osdd-section" aria-labelledby={id}>
      <div className="osdd-row">
        <h3 id={id}>{title}</h3>
        {note && <span className="osdd-hint">{note}</span>}
      </div>
      {children}
    </section>
  )
}
