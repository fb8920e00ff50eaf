import { once } from 'node:events';
import { createServer } from 'node:http';
import { startDelayProxy } from './delay-proxy';

test('a long body comes back whole, and no sooner than the round trip', async () => {
  const echo = createServer((request, reply) => request.pipe(reply));
  await once(echo.listen(0, '127.0.0.1'), 'listening');
  const proxy = await startDelayProxy(`http://127.0.0.1:${echo.address().port}`, 200);
  try {
    const body = Array.from({ length: 100_000 }, (_, index) => index).join();
    const sent = performance.now();
    const reply = await fetch(proxy.url, { method: 'POST', body });
    expect(performance.now() - sent).toBeGreaterThan(190);
    expect(await reply.text()).toBe(body);
  } finally {
    proxy.stop();
    echo.close();
  }
});
