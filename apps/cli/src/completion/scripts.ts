// Each asks `__complete` for candidates. Its last line is a directive: `:0` lets the shell offer file names.
export const SCRIPTS = {
  bash: `_tessera() {
  local line words=("\${COMP_WORDS[@]:1:COMP_CWORD}")
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :0) compopt -o default 2>/dev/null ;;
      :*) ;;
      *) COMPREPLY+=("\${line%%$'\\t'*}") ;;
    esac
  done < <("\${COMP_WORDS[0]}" __complete "\${words[@]}" 2>/dev/null)
}
complete -F _tessera tessera kubectl-tessera
`,
  zsh: `#compdef tessera kubectl-tessera
_tessera() {
  local -a lines
  lines=("\${(@f)$("\${words[1]}" __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)}")
  if [[ \${lines[-1]} == :0 ]]; then _files; return; fi
  lines=("\${(@)lines[1,-2]}")
  lines=("\${(@)lines//:/\\\\:}")
  lines=("\${(@)lines/$'\\t'/:}")
  _describe tessera lines
}
if [[ \${funcstack[1]} == _tessera ]]; then _tessera "$@"; else compdef _tessera tessera kubectl-tessera; fi
`,
  fish: `function __tessera_complete
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  set -l lines ($words[1] __complete $words[2..] "$current" 2>/dev/null)
  if test "$lines[-1]" = :0
    __fish_complete_path "$current"
  else
    string match -v -r '^:' -- $lines
  end
end
complete -c tessera -f -a '(__tessera_complete)'
complete -c kubectl-tessera -f -a '(__tessera_complete)'
`,
};
