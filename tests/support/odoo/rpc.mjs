// A JSON-RPC client that shares nothing with the plugin, so that a test can ask Odoo what really
// happened.

export async function callService(url, service, method, args) {
  const response = await fetch(`${url}/jsonrpc`, {
    method: 'POST',
    // A kept connection would be dead after a restart of the server.
    headers: { 'content-type': 'application/json', connection: 'close' },
    body: JSON.stringify({
      jsonrpc: '2.0',
      method: 'call',
      id: 1,
      params: { service, method, args },
    }),
  })
  if (!response.ok) throw new Error(`Odoo answered HTTP ${response.status}`)
  const { result, error } = await response.json()
  if (error) {
    throw new Error(`Odoo: ${error.data?.message ?? error.message}`, { cause: error.data })
  }
  return result
}

export function rpcClient({ url, db, username, password, apiKey }) {
  const secret = password ?? apiKey
  let uid

  return async function execute(model, method, args = [], kwargs = {}) {
    uid ||= await callService(url, 'common', 'authenticate', [db, username, secret, {}])
    if (!uid) throw new Error(`Odoo refused the login of ${username} to ${db}`)
    return callService(url, 'object', 'execute_kw', [db, uid, secret, model, method, args, kwargs])
  }
}
