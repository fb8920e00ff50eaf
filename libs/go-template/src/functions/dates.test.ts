import { renderSync } from '../render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  [
    '{{ dateInZone "Mon Monday Jan January 2 _2 02 002 1 01 06 2006 3 03 15 4 04 5 05 PM pm MST Z07:00 -0700" 1709622489 "UTC" }}',
    'Tue Tuesday Mar March 5  5 05 065 3 03 24 2024 7 07 07 8 08 9 09 AM am UTC Z +0000',
  ],
  [
    '{{ dateInZone "15:04 MST -07:00" 1720000000 "America/New_York" }} {{ dateInZone "15:04 MST" 1720000000 "Europe/Berlin" }} {{ dateInZone "15:04 MST" 0 "Nowhere" }}',
    '05:46 EDT -04:00 11:46 CEST 00:00 UTC',
  ],
  ['{{ htmlDateInZone 86400 "UTC" }} {{ date "20060102T150405Z" -1 }}', '1970-01-02 19691231T235959Z'],
  [
    '{{ $t := toDate "2006-01-02T15:04:05Z07:00" "2024-02-29T23:00:01.25+02:00" }}{{ $t }} {{ $t.UTC }} {{ unixEpoch $t }} {{ toJson $t }} {{ $t.Format "05.000 05.999" }}',
    '2024-02-29 23:00:01.25 +0200 +0200 2024-02-29 21:00:01.25 +0000 UTC 1709240401 "2024-02-29T23:00:01.25+02:00" 01.250 01.25',
  ],
  [
    '{{ toDate "Jan _2 06 3:04PM" "feb  3 99 12:30AM" }} {{ toDate "2006-01-02" "2023-02-29" }}',
    '1999-02-03 00:30:00 +0000 UTC 0001-01-01 00:00:00 +0000 UTC',
  ],
  [
    '{{ $t := toDate "2006-01-02" "2024-01-31" }}{{ dateModify "-1.5h" $t }} {{ $t.AddDate 0 1 0 }} {{ $t.Year }} {{ ($t.AddDate 0 0 2).Sub $t }} {{ ($t.Sub $t).Hours }} {{ $t.Before $t }}',
    '2024-01-30 22:30:00 +0000 UTC 2024-03-02 00:00:00 +0000 UTC 2024 48h0m0s 0 false',
  ],
  [
    '{{ duration "3725" }} {{ duration "0" }} {{ durationRound "2h10m" }} {{ durationRound "2400h" }} {{ durationRound "1s" }}',
    '1h2m5s 0s 2h 3mo 0s',
  ],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});

test.each([
  ['{{ mustToDate "2006" "x" }}', 'error calling mustToDate: the text is not a time in this layout'],
  [
    '{{ toDate "2006" "2024" | mustDateModify "1d" }}',
    'error calling mustDateModify: time: invalid duration',
  ],
])('refuses %s', (template, message) => {
  expect(() => renderSync(template)).toThrow(message);
});

test.each([
  ['{{ now }}', '2030-05-06 07:08:09.5 +0000 UTC'],
  [
    '{{ now | date "2006-01-02" }} {{ now.Unix }} {{ now.UTC.Format "15:04" }}',
    '2030-05-06 1904281689 07:08',
  ],
  ['{{ now | dateModify "-90m" | ago }} {{ now | dateModify "-49h" | durationRound }}', '1h30m0s 2d'],
])('%s uses the clock that it is given', (template, expected) => {
  expect(renderSync(template, { now: new Date('2030-05-06T07:08:09.500Z') })).toBe(expected);
});

test('now fails without a clock', () => {
  expect(() => renderSync('{{ now }}')).toThrow('error calling now: the time is not available here');
});
