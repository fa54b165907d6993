// What odoo_docs builds, as docutils and Odoo read it.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { scratchFolder, writeFiles } from '../support/index.mjs'
import { runScript } from '../support/odoo/lab.mjs'
import {
  checkpoint,
  granted,
  hostForFile,
  moduleFiles,
  odooForFile,
  ok,
  onModule,
  serve,
  uniqueName,
  waive,
} from './steps.mjs'

const host = await hostForFile()
const { server, skip } = await odooForFile(19, { needsLab: true })

const USAGE = `### Deep first

un**believ**able, \`code\`s and *a **b** c*, snake_case_, a|b| and 2 * 3::

1\\. no list

\\- no bullet

.. no comment

A. Name

## 使用方法

1. One
   - nested [link](https://example.com/a_) [link](https://example.com/b)

     > quoted
2. Two

   \`\`\`python
   x = 1
   \`\`\`

> Quote

---

| A | B |
|---|---|
| \`a\` | |

![A shelf](../static/description/shelf.png)

3. Third, with \`std::vector\` and **see [docs](https://example.com/d)**[^1]

[^1]: The note.

Write to <desk@example.com>, or <b>not</b>.
`

const STRICT = `import sys, docutils.core
print(docutils.core.publish_string(open(sys.argv[1]).read(), writer_name="html", settings_overrides={"halt_level": 2, "output_encoding": "unicode"}))`

test(
  'docutils accepts the README and shows its words, and Odoo shows the page',
  { skip },
  async () => {
    const name = uniqueName()
    const files = moduleFiles(name, {
      'readme/USAGE.md': USAGE,
      'readme/INSTALL.rst': 'Steps\n~~~~~\n\n#. Run ``this``.\n',
      'static/description/shelf.png': '',
    })
    const agent = await granted(host, server.envFile(), files)
    serve(server, agent, name)
    await waive(agent)
    await checkpoint(agent)
    for (const operation of ['scaffold', 'build']) {
      await ok(agent.call('odoo_docs', { operation, module_dir: `addons/${name}` }))
    }

    const folder = scratchFolder('rst')
    writeFiles(folder, { 'strict.py': STRICT })
    const html = (
      await runScript(
        19,
        join(folder, 'strict.py'),
        join(agent.project, 'addons', name, 'README.rst'),
      )
    ).replaceAll(/\s+/g, ' ')
    const shown = [
      'un<strong>believ</strong>able',
      'snake_case_, a|b| and 2 * 3::',
      '<p>1. no list</p>',
      '<p>- no bullet</p>',
      '<p>.. no comment</p>',
      '<p>A. Name</p>',
      'href="https://example.com/b"',
      'x = 1',
      '<th class="head">A</th>',
      'src="static/description/shelf.png"',
      'mailto:desk',
      'start="3"',
      'std::vector',
      'href="https://example.com/d"',
      'The note.',
      '&lt;b&gt;not&lt;/b&gt;',
    ]
    assert.deepEqual(
      shown.filter((part) => !html.includes(part)),
      [],
      html.split('<body>')[1],
    )

    await ok(onModule(agent, 'install', name))
    const [{ description_html: page }] = await server.execute('ir.module.module', 'search_read', [
      [['name', '=', name]],
      ['description_html'],
    ])
    assert.match(
      page,
      new RegExp(
        `使用方法[^]*src="/${name}/static/description/(\\./)?shelf\\.png"[^]*&lt;b&gt;not`,
      ),
    )
  },
)
