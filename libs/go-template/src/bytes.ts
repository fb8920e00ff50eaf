import { isUtf8 } from 'node:buffer';

// A Go string is any bytes, and `b64dec | b64enc` must keep a binary Secret intact. So a byte that is
// not UTF-8 travels in a JavaScript string as a lone surrogate, U+DC80 to U+DCFF.
const STRAY_BASE = 0xdc00;
const STRAY = /[\udc80-\udcff]/u;

export function strayByte(character: string): number | undefined {
  const byte = character.charCodeAt(0) - STRAY_BASE;
  return byte >= 0x80 && byte <= 0xff ? byte : undefined;
}

export function toBytes(text: string): Buffer {
  if (!STRAY.test(text)) return Buffer.from(text);
  const bytes = Buffer.alloc(Buffer.byteLength(text));
  let length = 0;
  for (const character of text) {
    const stray = strayByte(character);
    if (stray === undefined && character > '\x7f') length += bytes.write(character, length);
    else bytes[length++] = stray ?? character.charCodeAt(0);
  }
  return bytes.subarray(0, length);
}

const SEQUENCE_OR_STRAY =
  /((?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf])|[\x80-\xff]/g;

export function fromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(SEQUENCE_OR_STRAY, (match, sequence?: string) =>
      sequence
        ? Buffer.from(match, 'latin1').toString()
        : String.fromCharCode(STRAY_BASE + match.charCodeAt(0)),
    );
}

/** For text that leaves the template: bytes that still are not UTF-8 become U+FFFD. */
export function wellFormed(text: string): string {
  return STRAY.test(text) ? toBytes(text).toString() : text;
}

const ORDERED_DIFFERENTLY = /[\ud800-\uffff]/;

/** Go's order, which is that of the UTF-8 bytes. */
export function compareStrings(a: string, b: string): number {
  if (ORDERED_DIFFERENTLY.test(a) && ORDERED_DIFFERENTLY.test(b)) {
    return Buffer.compare(Buffer.from(a), Buffer.from(b));
  }
  return a < b ? -1 : a > b ? 1 : 0;
}
