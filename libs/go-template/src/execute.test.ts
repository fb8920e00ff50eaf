import { renderSync } from './render';

// The expected text is what Helm 4.2 (Go 1.26 with Sprig) renders.
test.each([
  ['a {{- 1 -}} b', 'a1b'],
  ['a {{-3}} b', 'a -3 b'],
  ['a {{- /* note */ -}} b{{/* }} */}}c', 'abc'],
  ['{{ "}}" }}{{ `a\\n"` }}', '}}a\\n"'],
  ['{{ "\\t\\x41\\101\\u00e9\\U0001F600\\\\\\"" }}', '\tAAé😀\\"'],
  ['{{ "\\xc3\\xa9" | len }}{{ eq "\\xc3\\xa9" "é" }}', '2true'],
  ["{{ 'a' }} {{ '\\n' }} {{ '\\'' }} {{ 'é' }} {{ '\\xff' }}", '97 10 39 233 255'],
  ['{{ 0x1F }} {{ 0o17 }} {{ 017 }} {{ 0b11 }} {{ 1_000 }} {{ +1 }} {{ -0 }}', '31 15 15 3 1000 1 0'],
  [
    '{{ 1.0 }} {{ .5 }} {{ 1e3 }} {{ 1e6 }} {{ 123456.7 }} {{ 1e-4 }} {{ 1e-5 }} {{ 0x1p-2 }} {{ 0.0 }}',
    '1 0.5 1000 1e+06 123456.7 0.0001 1e-05 0.25 0',
  ],
  ['{{ 9223372036854775807 }} {{ -9223372036854775808 }}', '9223372036854775807 -9223372036854775808'],
  ['{{ $x := 1 }}{{ if true }}{{ $x := 2 }}{{ $x }}{{ end }}{{ $x }}', '21'],
  ['{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ end }}{{ $x }}', '2'],
  ['{{ $x := 1 }}{{ $x := add $x 1 }}{{ $x }}', '2'],
  ['{{$x:=1}}{{$x}}{{ ($y := 2) }}{{ $y }}', '122'],
  ['{{ if $x := 0 }}a{{ else if $y := "" }}b{{ else }}{{ $x }}{{ $y }}c{{ end }}', '0c'],
  ['{{ with "" }}a{{ else with "b" }}{{ . }}{{ else }}c{{ end }}', 'b'],
  ['{{ with $d := dict "a" (dict "b" 1) }}{{ .a.b }}{{ $d.a.b }}{{ (.a).b }}{{ end }}', '111'],
  ['{{ range $i, $v := list "a" "b" }}{{ $i }}{{ $v }}{{ . }}{{ end }}', '0aa1bb'],
  ['{{ range $k, $v := dict "b" 1 "a" 2 "B" 3 "😀" 4 "～" 5 }}{{ $k }}{{ $v }}{{ end }}', 'B3a2b1～5😀4'],
  ['{{ range list }}a{{ else }}b{{ end }}{{ range 0 }}a{{ else }}b{{ end }}', 'bb'],
  ['{{ range $i := 3 }}{{ $i }}{{ end }}', '012'],
  ['{{ $i := 0 }}{{ $v := 0 }}{{ range $i, $v = list 5 6 }}{{ end }}{{ $i }}{{ $v }}', '16'],
  [
    '{{ range until 5 }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ with eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}',
    '02',
  ],
  ['{{ range 2 }}{{ range 3 }}{{ . }}{{ break }}{{ end }}x{{ end }}', '0x0x'],
  ['{{ define "a" }}<{{ . }}{{ $ }}>{{ end }}{{ template "a" 1 }}{{ template "a" "x" | upper }}', '<11><XX>'],
  ['{{ block "b" 1 }}[{{ . }}]{{ end }}{{ template "b" 2 }}', '[1][2]'],
  [
    '{{ define "n" }}{{ if . }}{{ . }}{{ template "n" sub . 1 }}{{ end }}{{ end }}{{ template "n" 3 }}',
    '321',
  ],
  ['{{ define "e" }} {{ end }}{{ define "e" }}x{{ end }}{{ template "e" }}', 'x'],
  ['{{ "a" | printf "%s%s" "b" | upper }}', 'BA'],
  ['{{ list 1 "a" nil 2.5 (dict "k" (list) "j" true) }}', '[1 a <nil> 2.5 map[j:true k:[]]]'],
])('renders %s', (template, expected) => {
  expect(renderSync(template)).toBe(expected);
});
