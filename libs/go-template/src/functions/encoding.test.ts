import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ b64enc "é" }} {{ b64dec "w6k=" }} {{ b64dec "YQ\\n==" }} {{ b64dec "/+7Dqf8=" | b64enc }} {{ b64dec "/w==" | len }}',
    'w6k= é a /+7Dqf8= 1',
  ],
  [
    '{{ range list "a" "YQ" "YQ=" "a!bc" "YQ==YQ==" "=" "YWJjZ" "YQ=a" }}{{ b64dec . }};{{ end }}',
    'illegal base64 data at input byte 0;illegal base64 data at input byte 0;illegal base64 data at input byte 3;illegal base64 data at input byte 1;illegal base64 data at input byte 4;illegal base64 data at input byte 0;illegal base64 data at input byte 4;illegal base64 data at input byte 2;',
  ],
  [
    '{{ b32enc "hello!" }} {{ b32dec "NBSWY3DPEE======" }} {{ b32dec "a" }}',
    'NBSWY3DPEE====== hello! illegal base32 data at input byte 0',
  ],
  ['{{ sha1sum "a" }} {{ adler32sum "hello" }}', '86f7e437faa5a7fce15d1ddcb9eaeaea377667b8 103547413'],
  ['{{ sha256sum "é" }}', '4a99557e4033c3539de2eb65472017cad5f9557f7a0625a09f1c3f6e2ba69c4c'],
  ['{{ sha512sum "a" | trunc 32 }}', '1f40fc92da241694750979ee6cf582f2'],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});
