/**
 * Sentences that the person should not miss.
 * @param {{ items: string[] }} props
 */
export function Warnings({ items }) {
  if (items.length === 0) return null
  return (
    <ul className="osdd-notice" data-tone="warn">
      {items.map((item, index) => (
        <li key={index}>{item}</li>
      ))}
    </ul>
  )
}
