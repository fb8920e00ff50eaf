import { environment, frontend } from '../test/fixtures';
import { frontendPod } from './pod';

const containerIn = (spec, name = 'cart') =>
  frontendPod(frontend({}, { name }), environment(spec)).containers[0];
const everything = { ssl: true, generateNavJSON: true, overwriteCaddyConfig: true, httpHeaders: { A: 'b' } };
const paths = ['APP_NAME', 'ROUTE_PATH', 'BETA_ROUTE_PATH', 'PREVIEW_ROUTE_PATH'];

test.each([
  ['cart', {}, ['config', 'config-chrome']],
  ['cart', everything, ['config', 'config', 'caddy', 'certs', 'config-chrome']],
  ['chrome', everything, ['config', 'config', 'certs', 'config-chrome']],
])('the mounts of %s with %j', (name, spec, mounts) => {
  expect(containerIn(spec, name).volumeMounts.map((mount) => mount.name)).toEqual(mounts);
});

test.each([
  [{}, paths],
  [{ httpHeaders: {} }, ['CADDY_HTTP_HEADERS', ...paths]],
  [everything, ['CADDY_TLS_MODE', 'CADDY_TLS_CERT', 'CADDY_HTTP_HEADERS', ...paths]],
])('the variables with %j', (spec, names) => {
  expect(containerIn(spec).env.map(({ name }) => name)).toEqual(names);
});

test('each of the four resources is replaced separately', () => {
  expect(containerIn({ requests: { memory: '1Gi', gpu: 1 }, limits: { cpu: 2 } }).resources).toEqual({
    requests: { cpu: '30m', memory: '1Gi' },
    limits: { cpu: '2', memory: '100Mi' },
  });
});

test('with ssl both probes use HTTPS', () => {
  const { livenessProbe, readinessProbe } = containerIn({ ssl: true });
  const httpGet = { path: '/', port: 8000, scheme: 'HTTPS' };
  expect(livenessProbe).toEqual({ httpGet, initialDelaySeconds: 10, periodSeconds: 60, failureThreshold: 3 });
  expect(readinessProbe).toEqual({ httpGet, initialDelaySeconds: 10 });
});
