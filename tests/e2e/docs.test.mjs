// The manual's links. This needs neither DSH nor Odoo.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { test } from 'node:test'
import { REPOSITORY } from '../../scripts/lib/run.mjs'

const README = join(REPOSITORY, 'README.md')
const DOCS = join(REPOSITORY, 'docs')
const IN_DOCS = readdirSync(DOCS, { recursive: true }).map((name) => join(DOCS, name))
const READMES = readdirSync(REPOSITORY)
  .filter((name) => name.startsWith('README'))
  .map((name) => join(REPOSITORY, name))
const PAGES = [...READMES, ...IN_DOCS].filter((file) => file.endsWith('.md'))

const shortName = (file) => relative(REPOSITORY, file)

/** A page without its blocks of code, in which nothing is a link or a heading. */
const proseOf = (page) => readFileSync(page, 'utf8').replace(/^ *(`{3,})[^]*?^ *\1$/gm, '')

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page) {
  return Array.from(proseOf(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  )
}

/** A page's links and pictures that stay in the repository. */
function linksOf(page) {
  const text = proseOf(page).replace(/`[^`\n]*`/g, '')
  const found = text.matchAll(/(?<=\]\()[^)\s]+|(?<=<img src=")[^"]+/g)
  return Array.from(found, ([address]) => address)
    .filter((address) => !/^\w+:/.test(address))
    .map((address) => {
      const [path, anchor] = address.split('#')
      return { page, address, anchor, file: path ? join(dirname(page), path) : page }
    })
}

const LINKS = PAGES.flatMap(linksOf)

test('each relative link leads to a file, and to a heading if it names one', () => {
  assert.ok(LINKS.some(({ anchor }) => anchor))
  const anchors = new Map(PAGES.map((page) => [page, anchorsOf(page)]))
  const resolves = ({ file, anchor }) =>
    anchor ? anchors.get(file)?.includes(anchor) : existsSync(file)
  const broken = LINKS.filter((link) => !resolves(link))
  assert.deepEqual(
    broken.map(({ page, address }) => `${shortName(page)}: ${address}`),
    [],
  )
})

test('the README lists each page', () => {
  const listed = new Set(linksOf(README).map(({ file }) => file))
  const unlisted = PAGES.filter((page) => page !== README && !listed.has(page))
  assert.deepEqual(unlisted.map(shortName), [])
})

test('some page shows each picture', () => {
  const shown = new Set(LINKS.map(({ file }) => file))
  const unused = IN_DOCS.filter((file) => file.endsWith('.png') && !shown.has(file))
  assert.deepEqual(unused.map(shortName), [])
})
