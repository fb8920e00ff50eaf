import { AckPolicy, DeliverPolicy, type Msg, type NatsConnection, createInbox, nanos } from 'nats';
import { STREAM } from './nats';

const HEARTBEAT_MS = 1000;
const SILENCE_MS = 10_000;
/** Unpaced, megabytes arrive at once, and nothing else runs until they are parsed. */
const BITS_PER_SECOND = 64_000_000;

/**
 * Passes on every stored message, oldest first, or rejects. One pass costs the server far less than a search for
 * each subject. The consumer is pushed and nameless because the right to make those reaches nobody's durable one.
 */
export async function replay(connection: NatsConnection, receive: (message: Msg) => void): Promise<void> {
  const inbox = createInbox();
  let [count, isWhole] = [0, false];
  let failure: unknown;
  const take = (message: Msg): void => {
    if (message.headers?.code) {
      // Flow control asks for an answer. A heartbeat names the request if it is still waiting for one.
      const asked = message.reply || message.headers.get('Nats-Consumer-Stalled');
      if (asked) connection.publish(asked);
      return;
    }
    const { deliverySequence, pending } = placeOf(message.reply);
    if (deliverySequence !== ++count) return messages.unsubscribe();
    silence.refresh();
    receive(message);
    isWhole = pending === 0;
    if (isWhole) messages.unsubscribe();
  };
  // An iterator would queue all that the server has sent ahead, and cost a promise for each.
  const messages = connection.subscribe(inbox, {
    callback(error, message) {
      try {
        if (error) throw error;
        take(message);
      } catch (cause) {
        failure = cause;
        messages.unsubscribe();
      }
    },
  });
  const silence = setTimeout(() => messages.unsubscribe(), SILENCE_MS).unref();
  try {
    const { consumers } = await connection.jetstreamManager({ checkAPI: false });
    const { num_pending, delivered } = await consumers.add(STREAM, {
      deliver_subject: inbox,
      deliver_policy: DeliverPolicy.All,
      ack_policy: AckPolicy.None,
      flow_control: true,
      rate_limit_bps: BITS_PER_SECOND,
      idle_heartbeat: nanos(HEARTBEAT_MS),
      mem_storage: true,
      num_replicas: 1,
    });
    if (num_pending + delivered.consumer_seq === 0) return;
    await messages.closed;
    if (!isWhole) throw failure instanceof Error ? failure : new Error('the stream broke off');
  } finally {
    clearTimeout(silence);
    messages.unsubscribe();
  }
}

/** A delivery's reply subject says where it stands. Newer servers put a domain and an account in front. */
function placeOf(reply = ''): { deliverySequence: number; pending: number } {
  const tokens = reply.split('.');
  const [deliverySequence, , pending] = tokens.slice(tokens.length === 9 ? 6 : 8);
  return { deliverySequence: Number(deliverySequence), pending: Number(pending) };
}
