// Writes zip archives whose files may be far larger than this process could hold.
import { constants, crc32, deflateRawSync } from 'node:zlib'

const STORED = 0
const DEFLATED = 8
const ZIP_VERSION = 20
const NEW_YEAR_1980 = 0x21

/** Whole numbers of 2 and of 4 bytes, with the lowest byte first. */
export const u16 = (...numbers) => Buffer.from(Uint16Array.from(numbers).buffer)
export const u32 = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer)

/** A part of a file's content: a text, over and over, until it fills about that many megabytes. */
export function filling(megabytes, text) {
  const megabyte = text.repeat(Math.ceil(2 ** 20 / text.length))
  return { text: megabyte, times: megabytes }
}

/** Compresses each part once. After a flush, the compressed parts can be joined in any order. */
function deflate(parts) {
  const blocks = []
  let checksum = 0
  let size = 0
  for (const part of parts) {
    const { text, times } = typeof part === 'string' ? { text: part, times: 1 } : part
    const bytes = Buffer.from(text)
    const block = deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH })
    for (let count = 0; count < times; count++) {
      blocks.push(block)
      checksum = crc32(bytes, checksum)
      size += bytes.length
    }
  }
  const lastBlock = deflateRawSync('')
  return { method: DEFLATED, data: Buffer.concat([...blocks, lastBlock]), checksum, size }
}

function store(text) {
  const data = Buffer.from(text)
  return { method: STORED, data, checksum: crc32(data), size: data.length }
}

/**
 * An archive of `{ path: content }`. A string is stored as it is. A list of strings and fillings is
 * compressed. No file declares a size over `largestDeclared`, whatever its true size is.
 */
export function zip(files, { largestDeclared = Infinity } = {}) {
  const entries = []
  const directory = []
  let offset = 0
  for (const [path, content] of Object.entries(files)) {
    const { method, data, checksum, size } = Array.isArray(content)
      ? deflate(content)
      : store(content)
    const name = Buffer.from(path)
    const header = Buffer.concat([
      u16(ZIP_VERSION, 0, method, 0, NEW_YEAR_1980),
      u32(checksum, data.length, Math.min(size, largestDeclared)),
      u16(name.length, 0),
    ])
    const entry = Buffer.concat([Buffer.from('PK\x03\x04'), header, name, data])
    entries.push(entry)
    directory.push(Buffer.from('PK\x01\x02'), u16(ZIP_VERSION), header)
    directory.push(u16(0, 0, 0), u32(0, offset), name)
    offset += entry.length
  }
  const listing = Buffer.concat(directory)
  const counts = u16(0, 0, entries.length, entries.length)
  const end = [Buffer.from('PK\x05\x06'), counts, u32(listing.length, offset), u16(0)]
  return Buffer.concat([...entries, listing, ...end])
}
