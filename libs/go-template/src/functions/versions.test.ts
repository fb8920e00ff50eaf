import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ $v := semver "v1.2.3-rc.1+b5" }}{{ $v.Major }} {{ $v.Minor }} {{ $v.Patch }} {{ $v.Prerelease }} {{ $v.Metadata }} {{ $v.Original }} {{ $v }} {{ toJson $v }}',
    '1 2 3 rc.1 b5 v1.2.3-rc.1+b5 1.2.3-rc.1+b5 "1.2.3-rc.1+b5"',
  ],
  [
    '{{ semver "4.14" }} {{ (semver "1.2.3").IncMinor }} {{ semver "1.0.0" | (semver "1.2.3").Compare }} {{ (semver "1.2.3").LessThan (semver "1.10.0") }}',
    '4.14.0 1.3.0 1 true',
  ],
  [
    '{{ semverCompare ">=1.20.0-0" "v1.27.3-gke.100" }} {{ semverCompare ">=1.20.0" "v1.27.3-gke.100" }} {{ semverCompare ">=1.20" "v1.27.3+k3s1" }}',
    'true false true',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ semver "x" }}', 'error calling semver: invalid semantic version'],
  ['{{ semverCompare "latest" "1.0.0" }}', 'error calling semverCompare: improper constraint'],
  ['{{ semverCompare "" "1.0.0" }}', 'error calling semverCompare: improper constraint'],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

const VERSIONS = '0.0.3 0.0.4 0.2.5 1.2.0 1.2.3-rc.1 1.2.3 1.2.9 1.3.5 2.0.0'.split(' ');

test.each([
  ['1.2.3', '1.2.3'],
  ['=1.2', '1.2.0 1.2.3 1.2.9'],
  ['1.x', '1.2.0 1.2.3 1.2.9 1.3.5'],
  ['*', '0.0.3 0.0.4 0.2.5 1.2.0 1.2.3 1.2.9 1.3.5 2.0.0'],
  ['!=1.2.3', '0.0.3 0.0.4 0.2.5 1.2.0 1.2.9 1.3.5 2.0.0'],
  ['!=1.2', '0.0.3 0.0.4 0.2.5 1.3.5 2.0.0'],
  ['!=1.x', '0.0.3 0.0.4 0.2.5 2.0.0'],
  ['>1', '2.0.0'],
  ['>1.2', '1.3.5 2.0.0'],
  ['> 1.2.3', '1.2.9 1.3.5 2.0.0'],
  ['<1.2', '0.0.3 0.0.4 0.2.5'],
  ['<=1.2', '0.0.3 0.0.4 0.2.5 1.2.0 1.2.3 1.2.9'],
  ['<=1', '0.0.3 0.0.4 0.2.5 1.2.0 1.2.3 1.2.9 1.3.5'],
  ['=>1.2', '1.2.0 1.2.3 1.2.9 1.3.5 2.0.0'],
  ['~1', '1.2.0 1.2.3 1.2.9 1.3.5'],
  ['~1.2', '1.2.0 1.2.3 1.2.9'],
  ['~>1.2.3', '1.2.3 1.2.9'],
  ['~0.0.0', '0.0.3 0.0.4 0.2.5 1.2.0 1.2.3 1.2.9 1.3.5 2.0.0'],
  ['^1.2', '1.2.0 1.2.3 1.2.9 1.3.5'],
  ['^0.2.3', '0.2.5'],
  ['^0.0.3', '0.0.3'],
  ['^0.0', '0.0.3 0.0.4'],
  ['^0', '0.0.3 0.0.4 0.2.5'],
  ['1.2 - 1.3', '1.2.0 1.2.3 1.2.9 1.3.5'],
  ['>=1.2, <2', '1.2.0 1.2.3 1.2.9 1.3.5'],
  ['<1 || >=2 <3', '0.0.3 0.0.4 0.2.5 2.0.0'],
  ['>=1.2.0-0 <2', '1.2.0 1.2.3-rc.1 1.2.3 1.2.9 1.3.5'],
  ['~1.2.3-beta', '1.2.3-rc.1 1.2.3 1.2.9'],
  ['1.2.x-0', '1.2.0 1.2.3-rc.1 1.2.3 1.2.9'],
])('the constraint %s admits %s', (constraint, expected) => {
  const admits = (version) => renderSync(`{{ semverCompare "${constraint}" "${version}" }}`) === 'true';
  expect(VERSIONS.filter(admits).join(' ')).toBe(expected);
});
