// Makes a fault proxy before Odoo 19 answer over JSON-2 as Odoo 20 is documented to. It imitates only
// the changes below, and no real Odoo 20 has confirmed them.
import { faults } from './fault-proxy.mjs'

const JSON_TYPE = { 'content-type': 'application/json' }
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/
const modelOf = (path) => path.split('/')[3]

function raised(status, name, message) {
  const body = JSON.stringify({ name, message, debug: `Traceback\n${name}: ${message}` })
  return { status, headers: JSON_TYPE, body }
}

/** odoo/odoo#266082 */
export const withSizeAndName = (content) => ({
  content: content.replaceAll('\n', ''),
  size: Buffer.from(content, 'base64').length,
  filename: 'file',
})

/** `shapeOfBinary` gives what a binary field reads as, from its content. */
export function imitateOdoo20(proxy, server, shapeOfBinary = withSizeAndName) {
  const version = { version: '20.0', version_info: [20, 0, 0, 'final', 0, ''] }
  proxy.on(
    ({ path }) => path === '/web/version',
    faults.answer(200, JSON.stringify(version), JSON_TYPE),
  )

  proxy.on(
    ({ path }) => /^\/json\/2\/.*\/(search_)?read$/.test(path) && !/access|rule/.test(path),
    async (forward, { path }) => {
      const answer = await forward()
      if (answer.status !== 200) return answer
      const fields = await server.execute(modelOf(path), 'fields_get', [], { attributes: ['type'] })
      const rows = JSON.parse(answer.body)
      for (const row of rows) {
        for (const [name, value] of Object.entries(row)) {
          if (value && fields[name].type === 'binary') row[name] = shapeOfBinary(value)
        }
      }
      return { ...answer, body: JSON.stringify(rows) }
    },
  )

  // odoo/odoo#247189
  proxy.on('/json/2/base_import.import/create', (forward, { body }) => {
    const call = JSON.parse(body)
    const { file } = call.vals_list
    if (!BASE64.test(file)) return raised(500, 'binascii.Error', 'Only base64 data is allowed')
    call.vals_list.file = Buffer.from(file, 'base64').toString()
    return forward({ body: JSON.stringify(call) })
  })

  // odoo/odoo#166359
  proxy.on(
    ({ path }) => ['ir.model.access', 'ir.rule'].includes(modelOf(path)),
    () => raised(404, 'werkzeug.exceptions.NotFound', 'the model does not exist'),
  )
  proxy.on('/json/2/ir.access/', (forward, { path, body }) =>
    forward({
      path: path.replace('ir.access', 'ir.model.access'),
      body: body.replaceAll('"for_', '"perm_'),
    }),
  )
}
