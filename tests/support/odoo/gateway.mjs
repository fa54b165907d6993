// What stands between a partner and a customer's Odoo: nginx with TLS, and a company's forward proxy.
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import http from 'node:http'
import net from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { run } from '../../../scripts/lib/run.mjs'
import { scratchFolder, writeFiles } from '../folders.mjs'
import { close, listen } from '../loopback.mjs'

/** No name server knows it, so only the forward proxy leads there. */
export const STAGING_NAME = 'staging.test'

/** Makes `ca.pem`, and `server.pem` with `server.key` for localhost and the staging name. */
async function makeCertificates(cwd) {
  const openssl = (args) => run('openssl', args.split(' '), { cwd, capture: 'both' })
  const request = 'req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256'
  await openssl(`${request} -subj /CN=Private-CA -keyout ca.key -out ca.pem`)
  await openssl(
    `${request} -subj /CN=localhost -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key ` +
      `-addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,DNS:${STAGING_NAME}`,
  )
}

async function freePort() {
  const server = http.createServer()
  const { port } = new URL(await listen(server))
  await close(server)
  return port
}

/** The size of a body and the time limits stay at nginx's defaults. */
const configuration = (folder, port, target) => `
daemon off;
pid ${folder}/pid;
events {}
http {
  ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']
    .map((kind) => `${kind}_temp_path ${folder}/${kind};`)
    .join('\n  ')}
  log_format statuses '$status';
  access_log ${folder}/statuses statuses;
  limit_req_zone $binary_remote_addr zone=calls:1m rate=20r/s;
  limit_req_zone $login_key zone=logins:1m rate=1r/s;
  map $uri $login_key { /web/version $binary_remote_addr; }
  limit_req_status 429;
  map $status $retry_after { 429 1; }
  server {
    listen 127.0.0.1:${port} ssl;
    ssl_certificate ${folder}/server.pem;
    ssl_certificate_key ${folder}/server.key;
    auth_basic Staging;
    auth_basic_user_file ${folder}/users;
    limit_req zone=calls burst=20 nodelay;
    limit_req zone=logins;
    add_header Retry-After $retry_after always;
    location / {
      proxy_pass ${target};
      proxy_set_header X-Forwarded-Host $http_host;
      proxy_set_header X-Forwarded-Proto $scheme;
    }
  }
}
`

/** Starts nginx before the Odoo at `target`. `login` is `user:password`. */
export async function startNginx(target, login) {
  const folder = scratchFolder('nginx')
  // Under root, nginx's worker runs as another user.
  chmodSync(folder, 0o711)
  await makeCertificates(folder)
  const port = await freePort()
  const [, user, password] = /^(.*?):(.*)$/.exec(login)
  writeFiles(folder, {
    users: `${user}:{SHA}${createHash('sha1').update(password).digest('base64')}\n`,
    'nginx.conf': configuration(folder, port, target),
  })
  const args = ['-e', join(folder, 'errors'), '-c', join(folder, 'nginx.conf')]
  const nginx = spawn('/usr/sbin/nginx', args, { stdio: 'inherit' })
  const ended = once(nginx, 'exit')
  while (!existsSync(join(folder, 'pid'))) {
    const exit = await Promise.race([ended, sleep(20)])
    if (exit) throw new Error(`nginx has ended with ${exit}`)
  }
  return {
    port,
    authority: join(folder, 'ca.pem'),
    /** How many requests got this status. */
    count: (status) =>
      readFileSync(join(folder, 'statuses'), 'utf8')
        .split('\n')
        .filter((line) => line === String(status)).length,
    async stop() {
      nginx.kill()
      await ended
    },
  }
}

/** A proxy that wants `login`, and opens tunnels only to the staging name, which is on loopback. */
export async function startForwardProxy(login) {
  const authorization = `Basic ${Buffer.from(login).toString('base64')}`
  const asked = []
  const sockets = []
  const server = http.createServer((_request, response) => response.writeHead(403).end())
  server.on('connect', ({ url, headers }, client) => {
    const [name, port] = url.split(':')
    asked.push(name)
    sockets.push(client)
    client.on('error', () => client.destroy())
    if (headers['proxy-authorization'] !== authorization) {
      return client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n')
    }
    if (name !== STAGING_NAME) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n')
    const upstream = net.connect(Number(port), '127.0.0.1')
    sockets.push(upstream)
    upstream.on('error', () => client.destroy())
    client.write('HTTP/1.1 200 Connection established\r\n\r\n')
    client.pipe(upstream).pipe(client)
  })
  return {
    url: await listen(server),
    /** The name in each request for a tunnel. */
    asked,
    stop() {
      for (const socket of sockets) socket.destroy()
      return close(server)
    },
  }
}
