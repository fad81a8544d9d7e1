# shellcheck shell=bash
# Completion for bash. encfuzz gives the words; where it has none, bash offers files.
_encfuzz() {
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _encfuzz encfuzz
