import { readFileSync } from 'node:fs';
import { type ConnectionOptions, type NatsConnection, NatsError, credsAuthenticator, nanos } from 'nats';

export interface NatsSettings {
  /** One or more `nats://` or `tls://` addresses, separated by commas. */
  url: string;
  user?: string;
  password?: string;
  token?: string;
  credsFile?: string;
  caFile?: string;
  certFile?: string;
  keyFile?: string;
}

/** The JetStream stream that keeps the timeline. */
export const STREAM = 'TESSERA';
export const STREAM_NOT_FOUND = 10059;

/** Throws if an address or file is unusable. The message never quotes an address, which may hold a password. */
export function connectionOptions(settings: NatsSettings): ConnectionOptions {
  const { credsFile, caFile, certFile, keyFile } = settings;
  const urls = settings.url.split(',').map((text) => URL.parse(text.trim()));
  if (
    !urls.every((url) => url !== null) ||
    !urls.every(({ protocol, host }) => /^(nats|tls):$/.test(protocol) && host)
  ) {
    throw new Error('a NATS address must look like nats://host:4222 or tls://host:4222');
  }
  const [first] = urls;
  return {
    servers: urls.map(({ host }) => host),
    user: settings.user ?? (decodeURIComponent(first?.username ?? '') || undefined),
    pass: settings.password ?? (decodeURIComponent(first?.password ?? '') || undefined),
    token: settings.token,
    authenticator: credsFile ? credsAuthenticator(readFileSync(credsFile)) : undefined,
    tls: first?.protocol === 'tls:' || caFile || certFile ? { caFile, certFile, keyFile } : undefined,
    timeout: 5000,
  };
}

/** Creates the stream unless it exists. An existing one is never changed, so its limits are the operator's to set. */
export async function ensureStream(connection: NatsConnection): Promise<void> {
  const { streams } = await connection.jetstreamManager({ checkAPI: false });
  try {
    await streams.info(STREAM);
  } catch (error) {
    if (!(error instanceof NatsError) || error.api_error?.err_code !== STREAM_NOT_FOUND) throw error;
    await streams.add({
      name: STREAM,
      subjects: ['tessera.>'],
      max_age: nanos(7 * 24 * 3600 * 1000),
      max_bytes: 256 * 1024 * 1024,
    });
  }
}
