# Completion for bash. weft itself says what can follow: see cli/help/completion.h.

_weft() {
  local line=${COMP_LINE:0:COMP_POINT} words candidate
  # COMP_WORDS would be split at = too. Without -r, an escaped space stays in its word.
  # shellcheck disable=SC2162
  read -a words <<<"$line"
  [[ $line == *[^\\]' ' ]] && words+=('')
  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    if [[ $candidate == :files ]]; then
      compopt -o filenames 2>/dev/null
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    else
      COMPREPLY+=("${candidate#*=}")
    fi
  done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
}

complete -F _weft weft
