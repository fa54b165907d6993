import { Fragment } from 'react'

/** @import { ElementType } from 'react' */
/** @import { Element, Node } from './types.js' */

/**
 * The only elements that a document can make. None of them loads or runs anything.
 * @type {Record<string, ElementType>}
 */
const TAGS = {
  paragraph: 'p',
  quote: 'blockquote',
  preformatted: 'pre',
  bullets: 'ul',
  item: 'li',
  row: 'tr',
  cell: 'td',
  emphasis: 'em',
  strong: 'strong',
  code: 'code',
}

/** The page's own headings are above a document's. @type {ElementType[]} */
const HEADINGS = ['h4', 'h5', 'h6']

/** @param {{ nodes: Node[] }} props */
function Nodes({ nodes }) {
  return nodes.map((node, index) => (
    <Fragment key={index}>{typeof node === 'string' ? node : <Block element={node} />}</Fragment>
  ))
}

/** @param {{ cells: Node[] }} props */
function HeadRow({ cells }) {
  return (
    <tr>
      {cells.map((cell, index) => (
        <th key={index}>{typeof cell === 'string' ? cell : <Nodes nodes={cell.children} />}</th>
      ))}
    </tr>
  )
}

/** @param {{ element: Element }} props */
function Block({ element: { kind, number = 1, children } }) {
  const content = <Nodes nodes={children} />
  switch (kind) {
    case 'rule':
      return <hr />
    case 'break':
      return <br />
    case 'numbers':
      return <ol start={number}>{content}</ol>
    case 'headRow':
      return <HeadRow cells={children} />
    case 'table':
      return (
        <div className="osdd-grid">
          <table>
            <tbody>{content}</tbody>
          </table>
        </div>
      )
    case 'heading': {
      const Heading = HEADINGS[number - 1] ?? 'h6'
      return <Heading>{content}</Heading>
    }
    default: {
      const Tag = TAGS[kind] ?? 'span'
      return <Tag>{content}</Tag>
    }
  }
}

/**
 * A Markdown document, which the core has parsed. Its raw HTML arrives as text.
 * @param {{ nodes: Node[] }} props
 */
export function RichText({ nodes }) {
  return (
    <div className="osdd-document">
      <Nodes nodes={nodes} />
    </div>
  )
}
