import { formatTarget, targetsOfService } from './targets';

const service = {
  spec: {
    ports: [
      { name: 'http', port: 80 },
      { name: 'quic', port: 443, protocol: 'UDP' },
      { name: 'https', port: 443, protocol: 'TCP' },
    ],
  },
};
const ports = [
  { name: 'http', port: 8080 },
  { name: 'quic', port: 9443 },
  { name: 'https', port: 8443 },
];
const endpoint = (address, ready?) => ({ addresses: [address], conditions: { ready } });
const slices = [
  { ports, endpoints: [endpoint('10.0.0.2', true), endpoint('10.0.0.3', false), endpoint('10.0.0.1')] },
  { ports, endpoints: [endpoint('10.0.0.2', true), endpoint('fd00::1', true)] },
  { ports: null, endpoints: null },
];

test.each([443, '443', 'https'])('port %j gives the ready endpoints, once each and sorted', (port) => {
  expect(targetsOfService(service, port, slices).map(formatTarget)).toEqual([
    '10.0.0.1:8443',
    '10.0.0.2:8443',
    '[fd00::1]:8443',
  ]);
});

test("the endpoints' own port is not the Service's", () => {
  expect(targetsOfService(service, 8443, slices)).toBeUndefined();
});
