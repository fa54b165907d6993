import { once } from 'node:events'

/** Starts an HTTP server on a free loopback port and gives its URL. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${server.address().port}`
}

/** Stops a server without waiting for requests that are held open. */
export function close(server) {
  return new Promise((resolve) => {
    server.close(() => resolve())
    server.closeAllConnections()
  })
}
