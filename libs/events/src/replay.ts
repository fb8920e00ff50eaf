import { AckPolicy, DeliverPolicy, type Msg, type NatsConnection, createInbox, nanos } from 'nats';
import { STREAM } from './nats';

const HEARTBEAT_MS = 1000;
const SILENCE_MS = 10_000;

/**
 * Passes on every stored message, oldest first, or rejects. One pass costs the server far less than a search for
 * each subject. The consumer is pushed and nameless because the right to make those reaches nobody's durable one.
 */
export async function replay(connection: NatsConnection, receive: (message: Msg) => void): Promise<void> {
  const inbox = createInbox();
  const messages = connection.subscribe(inbox);
  const silence = setTimeout(() => messages.unsubscribe(), SILENCE_MS).unref();
  try {
    const { consumers } = await connection.jetstreamManager({ checkAPI: false });
    const { num_pending, delivered } = await consumers.add(STREAM, {
      deliver_subject: inbox,
      deliver_policy: DeliverPolicy.All,
      ack_policy: AckPolicy.None,
      flow_control: true,
      idle_heartbeat: nanos(HEARTBEAT_MS),
      mem_storage: true,
      num_replicas: 1,
    });
    if (num_pending + delivered.consumer_seq === 0) return;
    let count = 0;
    for await (const message of messages) {
      if (message.headers?.code) {
        // Flow control asks for an answer. A heartbeat names the request if it is still waiting for one.
        const asked = message.reply || message.headers.get('Nats-Consumer-Stalled');
        if (asked) connection.publish(asked);
        continue;
      }
      const { deliverySequence, pending } = placeOf(message.reply);
      if (deliverySequence !== ++count) break;
      silence.refresh();
      receive(message);
      if (pending === 0) return;
    }
    throw new Error('the stream broke off');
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
