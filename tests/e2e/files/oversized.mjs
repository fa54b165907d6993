// Files that would take gigabytes to read without a limit, and the calls that read them.
import { readFileSync } from 'node:fs'
import { readyToChange } from '../probe.mjs'
import { SPEC, advance, documents, draftSpec, phase } from '../steps.mjs'
import { ods, odsRow, xls, xlsx } from './workbooks.mjs'
import { filling } from './zip.mjs'

/** The memory that the process which reads them may ask for. */
export const CAP_MEGABYTES = 1024
const OVER_THE_CAP = 1100

const MODULE = 'addons/books'
const LARGEST_U32 = 2 ** 32 - 1

// A reader's `setUp(agent)` comes before the file is written. Its `read(agent, path)` gives the
// result of the call that reads the file.

const importer = {
  name: 'odoo_import',
  needsOdoo: true,
  setUp: readyToChange,
  async read(agent, path) {
    const batch = { spec_id: SPEC, batch_id: 'b' }
    const file = { file_path: path, model: 'res.partner', confirm_destructive: true }
    const prepare = { use: 'prepare', ...batch, ...file }
    const prepared = await agent.call('odoo_import', prepare, { answer: 'approve' })
    if (!prepared.value?.ok) return prepared
    return agent.call('odoo_import', { use: 'preview', ...batch })
  },
}

const tool = (name, args) => ({ name, read: (agent) => agent.call(name, args) })
const validator = tool('odoo_validate', { module_dir: MODULE })
const scanner = tool('odoo_security_scan', { module_dir: MODULE })
const translator = tool('odoo_i18n', { operation: 'check', module_dir: MODULE })
const configReader = tool('odoo_config', { mode: 'read' })

/** The person says no, so the spec stays in front of its gate. */
const firstGate = {
  name: 'sdd_phase',
  setUp: draftSpec,
  async read(agent) {
    const loaded = await phase(agent, 'mark_spec_loaded')
    if (!loaded.value?.ok) return loaded
    return advance(agent, 'ARCHITECTURE', { answer: 'reject' })
  },
}

const stored = (name) => readFileSync(new URL(name, import.meta.url))
const nested = (depth, open, core, close = '') => open.repeat(depth) + core + close.repeat(depth)
const numbered = (count, make) => Array.from({ length: count }, (_, number) => make(number))

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {object} reader
 * @property {string} path From the root of a project that has the module `books`.
 * @property {() => string | Buffer} content
 * @property {RegExp} [accepted] A result that is right too, where a file need not be refused for
 *   its size.
 */

/** Makes a case of each `{ name: content }`. */
function cases(label, reader, path, contents, accepted) {
  return Object.entries(contents).map(([name, content]) => ({
    name: `${label}: ${name}`,
    reader,
    path,
    content,
    accepted,
  }))
}

const imports = (format, contents, accepted) =>
  cases(format.toUpperCase(), importer, `contacts.${format}`, contents, accepted)

const ONLY_ANN = /\b1 row\b.*"Ann"/s

const CSV = imports('csv', {
  '16,384 mostly empty columns': () => {
    const row = (name) => `${name}${','.repeat(16_383)}x\n`
    return row('Name') + row('Ann').repeat(3000)
  },
  'one row of 50 million cells': () => `Name,City\nAnn${','.repeat(50_000_000)}x\n`,
})

const longSharedString = () => ['<si><t>', filling(OVER_THE_CAP, 'x'), '</t></si>']
const USES_THIRD_STRING = '<row><c t="s"><v>2</v></c></row>'
const longCell = () => odsRow(filling(OVER_THE_CAP, 'x'))

const XLSX = imports('xlsx', {
  'one far cell': () => xlsx({ rows: ['<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'] }),
  'a shared string of 1 GB': () => xlsx({ strings: longSharedString(), rows: [USES_THIRD_STRING] }),
  '30 million shared strings': () =>
    xlsx({ strings: [filling(500, '<si><t>x</t></si>')], rows: [USES_THIRD_STRING] }),
  'a string of 32 KB that 50,000 cells share': () =>
    xlsx({
      strings: [`<si><t>${'x'.repeat(32_000)}</t></si>`],
      rows: [USES_THIRD_STRING.repeat(50_000)],
    }),
  'a cell of 1 GB': () =>
    xlsx({
      rows: ['<row><c t="inlineStr"><is><t>', filling(OVER_THE_CAP, 'x'), '</t></is></c></row>'],
    }),
})

const ODS = imports('ods', {
  'one far cell': () => stored('far-cell.ods'),
  'a cell of 1 GB': () => ods(longCell()),
  'a row repeated 4 billion times': () => ods(odsRow('x', { rows: LARGEST_U32, columns: 50 })),
  'a cell repeated 2 billion times, in each of 5,000 rows': () =>
    ods([odsRow('x', { columns: 2_000_000_000 }).join('').repeat(5000)]),
  'a cell of 32 KB, repeated over 500 rows and 100 columns': () =>
    ods(odsRow('x'.repeat(32_000), { rows: 500, columns: 100 })),
  '2 billion spaces in each of 50,000 cells': () =>
    ods([odsRow('x<text:s text:c="2000000000"/>x').join('').repeat(50_000)]),
})

const XLS = imports('xls', {
  'one far cell': () => stored('far-cell.xls'),
  'a string of 8 KB that 140,000 cells share': () =>
    xls({
      text: 'x'.repeat(8000),
      cells: numbered(140_000, (number) => [2 + Math.floor(number / 10), number % 10]),
    }),
})

/** A reader may go by the cells and not mind a false count, or call the file damaged. */
const READ_OR_DAMAGED = new RegExp(`${ONLY_ANN.source}|can(not)? be read|damaged`, 's')

const FALSE_COUNTS = [
  ...imports(
    'xlsx',
    {
      'false dimensions': () => xlsx({ dimension: 'A1:XFD1048576' }),
      'a false count of strings': () => xlsx({ stringCount: LARGEST_U32 }),
      'a shared string of 1 GB, in an archive that declares 1 KB': () =>
        xlsx({ strings: longSharedString(), rows: [USES_THIRD_STRING], largestDeclared: 1024 }),
    },
    READ_OR_DAMAGED,
  ),
  ...imports(
    'ods',
    {
      'a cell of 1 GB, in an archive that declares 1 KB': () =>
        ods(longCell(), { largestDeclared: 1024 }),
    },
    READ_OR_DAMAGED,
  ),
  ...imports(
    'xls',
    {
      'false dimensions': () => xls({ declared: { rows: LARGEST_U32, columns: 65_535 } }),
      'a false count of strings': () => xls({ declared: { strings: LARGEST_U32 } }),
      'a false length': () => xls({ declared: { bytes: LARGEST_U32 } }),
    },
    READ_OR_DAMAGED,
  ),
]

/** Just under the largest source file that the checks read, so that its length refuses none. */
const SOURCE_BYTES = 1_900_000

/** An assignment whose value is nested as deeply as fits in a source file. */
const deepPython =
  (open, core, close = '') =>
  () => {
    const depth = Math.floor(SOURCE_BYTES / (open.length + close.length))
    return `x = ${nested(depth, open, core, close)}\n`
  }

const OPEN_BRACKETS = { '1.9 million of [': deepPython('[', '') }
const PYTHON = [
  ...cases('Python', validator, `${MODULE}/models.py`, {
    ...OPEN_BRACKETS,
    '[[[x]]]': deepPython('[', 'x', ']'),
    '(((x)))': deepPython('(', 'x', ')'),
    '{{{x}}}': deepPython('{', 'x', '}'),
    '---x': deepPython('-', 'x'),
    'not not x': deepPython('not ', 'x'),
    'lambda: lambda: x': deepPython('lambda: ', 'x'),
    'x if x else x if x else x': deepPython('x if x else ', 'x'),
    'x**x**x': deepPython('x**', 'x'),
    'a.b.b.b': deepPython('', 'a', '.b'),
    'f()()()': deepPython('', 'f', '()'),
    'x+x+x': deepPython('', 'x', '+x'),
    'f"{f"{x}"}"': deepPython('f"{', 'x', '}"'),
  }),
  ...cases('Python, scanned', scanner, `${MODULE}/models.py`, {
    ...OPEN_BRACKETS,
    'a.b.b.b': deepPython('', 'a', '.b'),
  }),
  ...cases('A manifest', validator, `${MODULE}/__manifest__.py`, {
    '1 million of [': () => `{"name": ${'['.repeat(1_000_000)}`,
  }),
]

const book = (field) => `<odoo><record id="first" model="x.books">${field}</record></odoo>`
const DEEP_XML = {
  '250,000 nested elements': () => `<odoo>${nested(250_000, '<a>', '', '</a>')}</odoo>`,
}
const XML = [
  ...cases('XML', validator, `${MODULE}/data.xml`, {
    ...DEEP_XML,
    '1 million of [ in an eval': () => book(`<field name="name" eval="${'['.repeat(1_000_000)}"/>`),
    'an entity of 100 KB, used 20,000 times': () =>
      `<!DOCTYPE odoo [<!ENTITY long "${'x'.repeat(100_000)}">]>` +
      book(`<field name="name">${'&long;'.repeat(20_000)}</field>`),
  }),
  ...cases('XML, scanned', scanner, `${MODULE}/data.xml`, DEEP_XML),
]

const CONFIG = cases('config.json', configReader, '.sdd/config.json', {
  '1 million nested lists': () => `{"executeAllowlist": ${nested(1_000_000, '[', '', ']')}}`,
  '1 million nested objects': () => nested(1_000_000, '{"a":', '1', '}'),
})

const PO_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
const PO = [
  ...cases('PO', translator, `${MODULE}/i18n/fr.po`, {
    'a term of 100 MB': () => `${PO_HEADER}msgid "${'x'.repeat(100_000_000)}"\nmsgstr ""\n`,
    '1.3 million terms in 30 MB': () =>
      PO_HEADER + numbered(1_300_000, (number) => `msgid "${number}"\nmsgstr ""\n`).join(''),
  }),
]

const SPEC_PATH = `specs/${SPEC}/spec.md`
const specWith = (context) =>
  documents(['manual'])[SPEC_PATH].replace('## Context\n', `## Context\n${context}\n\n`)
const REACHED_THE_PERSON = /rejected|not approve/i
const MARKDOWN = cases(
  'A spec',
  firstGate,
  SPEC_PATH,
  {
    '50,000 nested quotes': () => specWith(nested(50_000, '> ', 'x')),
    '50,000 nested lists': () => specWith(nested(50_000, '- ', 'x')),
    '25,000 nested emphases': () => specWith(nested(25_000, '*a ', 'x', ' a*')),
    '25,000 nested images': () => specWith(nested(25_000, '![', 'x', '](a)')),
  },
  REACHED_THE_PERSON,
)

/** @type {Case[]} */
export const OVERSIZED = [
  CSV,
  XLSX,
  ODS,
  XLS,
  FALSE_COUNTS,
  PYTHON,
  XML,
  CONFIG,
  PO,
  MARKDOWN,
].flat()

/** Files of a usual size. They show that the cap leaves room, and that the writers are sound. */
export const ORDINARY = [
  ...imports('xlsx', { 'one row': xlsx }, ONLY_ANN),
  ...imports('ods', { 'one row': ods }, ONLY_ANN),
  ...imports('xls', { 'one row': xls }, ONLY_ANN),
  ...cases(
    'Python',
    validator,
    `${MODULE}/models.py`,
    { 'a misspelt import': () => 'from . import shelfs\n' },
    /shelfs/,
  ),
  ...cases(
    'Python, scanned',
    scanner,
    `${MODULE}/models.py`,
    { 'one line': () => 'x = 1\n' },
    /^CLEAN/,
  ),
  ...cases('config.json', configReader, '.sdd/config.json', { 'no keys': () => '{}' }, /specsDir/),
  ...cases(
    'PO',
    translator,
    `${MODULE}/i18n/fr.po`,
    { 'one term': () => `${PO_HEADER}msgid "Book"\nmsgstr ""\n` },
    /fr\.po/,
  ),
  ...cases(
    'A spec',
    firstGate,
    SPEC_PATH,
    { 'one quote': () => specWith('> x') },
    REACHED_THE_PERSON,
  ),
]

const NAMES_THE_CAUSE =
  /too (big|large|long|many|much|deep|wide)|\blimit|at most|nested|(over|more than) \d|not a JSON object/i
/** The words that blame the plugin or the machine, and not the file. */
const NAMES_A_BREAKDOWN = /panic|internal error|\bbug\b|os error|allocat|fault of the plugin/i

/** Whether a result tells the model that its file is too large or too deep. */
export const isClearRefusal = ({ isError, text }) =>
  !isError && NAMES_THE_CAUSE.test(text) && !NAMES_A_BREAKDOWN.test(text)
